#!/usr/bin/env bash
# Writes the fuzzer's first inputs into a folder. The first byte of each chooses the reader.
set -euo pipefail
mkdir -p "$1"
cd "$1"

printf '\0\xef\xbb\xbfTitle\r\n\r\nname;x;y\r\n"a\nb";1,5;NA\r\n;;\r\nc;1.234,5;2024-03-05\r\n# d\r\n3\r\n' >semicolons
printf '\0# x y\n 1.5e3\t-2  # note\n\n3 "4 5"\n' >spaces
printf '\0,t,v\n0,2024-03-05 10:00:00.5,"1,234"\n1,,inf\n' >commas
printf '\0n,t,p\n"a,2001/1/2 0:47:01.25,($1.50)\nb",2001.01.03,-2 €\n' >quotes
printf '\0v\n1\n""\n2,5\n' >column

npy() {
    printf '\1\x93NUMPY\1\0\xc6\0%-197s\n%0256d' "{'descr': $1, 'fortran_order': $2, 'shape': $3, }" 0
}
npy "'<f4'" False '(8, 2)' >plain
npy "'>u2'" True '(2, 17)' >rows
npy "[('t', '<M8[ns]'), ('', '|V4'), ('p', [('a', '<i2'), ('s', '<U1')], (2,)), (('t', 'y\\x41'), '|b1')]" False '(3,)' >fields
npy "'<c8'" True '(4, 2)' >complex
printf '\1\x80\0\0\0\0\0\0\0%-128s%032d' '{"x":{"dtype":"F32","shape":[4],"data_offsets":[0,16]},"y":{"dtype":"BF16","shape":[2,2],"data_offsets":[16,24]}}' 0 >tensors

printf '\2[[1.5, NaN], [null, {"0": true}]]' >matrix
printf '\2[{"x": 1, "p": [2, 3]}, {"y": "a", "x": 2}]' >records
printf '\2{"x": {"0": 1, "1": 2}, "y": [3, -4e2]}' >members
printf '\2{"x": 1}\n\n{"x": "a", "y": [2]}\n' >lines

run() {
    printf '\3{"segscope": 1, %s}' "$1"
}
run '"source": {"file": "a.csv", "more-files": ["b.csv"], "x": 0, "y": "none", "weight": "w", "reduce": "min", "header": "none", "decimal": "comma", "separator": "tab", "strict": true}, "grid": {"bins": "3x4", "range": "2024-01-01,2e9"}' >file
run '"source": {"samples": "1e3", "seed": 1, "component": "0,0,1,1;1,1,2,2,0.5,3"}, "kernel": {"engine": "both", "backend": "vulkan", "device": 0, "kernel": "a.comp", "time-limit": 1, "rtol": 1, "atol": 0}' >mixture
run '"source": {"scenario": "race", "mean": "1,2", "sigma": 1, "rho": 0.1}, "view": {"pane": "gpu", "difference": "ratio", "colour-map": "magma", "scale": "log", "limits": "1,2", "view": "0,1,0,1", "theme": "dark", "title": "t", "size": "400x400"}' >view
run '"source": {"ids": "a.npz:i", "data": "d.npy", "segments": 4}, "kernel": {"observed": "o.bin:u32", "exact": true}, "view": {"bare": true}' >audit
run '"source": {"offsets": "o.npy", "indices": "i.npy", "dim": -1, "initial": 0.5, "exclude-initial": true, "factor": "f.npy", "ignore-id": 0, "negative-ids": "wrap", "reduce": "prod"}, "kernel": {"observed": "o.npy", "accumulator": "float32", "empty": "nan"}' >scatter
run '"source": {"file": "a.fits", "where": "a > 1", "versus": "b.csv", "versus-where": "a < 1"}, "grid": {"x-axis": "log", "y-edges": "1,2,5", "range": "auto,auto,0,1", "zoom": "1,2,3,4"}, "view": {"style": "paper", "size": "89x70mm", "dpi": 300, "font-size": 8, "contours": "1,", "select": "0,0,1,0,1,1", "flip": "xy", "aspect": "geo", "min-count": 2}' >paper

expression() {
    printf '\7%s' "$1"
}
expression 's == "u" and 0 < a <= 2 or not f and t >= "2024-01-01" | `x y` in [1, -2.5e1]' >filter
expression 'inside(log10(a), position(s, ["u", "v"]), [0, 0, 1, 0, 1, 1]) & ~s.str.contains("u") & b.between(1, 2)' >lasso
expression 'where(isnull(b), hour(t) % 7, -a ** 2 // 3) + round(min(a, b), 1) / t.dt.weekday > pi' >arithmetic
printf '\17%s' 'M_G cm^{-3} $T_\mathrm{eff}^2 \alpha$ \_' >label
