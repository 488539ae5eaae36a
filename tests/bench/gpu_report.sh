#!/usr/bin/env bash
# Writes one report on this machine's GPU: the self-test and every variant's speed on Vulkan and OpenGL, and the speed
# of PyTorch, CuPy and JAX where they are installed. It needs no display, and its steps' limits add up to under 8
# minutes. The package has it as bin/segscope-gpu-report.
#
#   segscope-gpu-report [REPORT.md]     $PYTHON has the peers; $SAMPLES is 5e7, or 2e6 on a software driver
set -uo pipefail

here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
segscope=${SEGSCOPE:-$here/segscope}
report=${1:-segscope-gpu-report.md}
failed=0

if [[ $report == -* ]]; then
    sed -n '2,6s/^# \?//p' "${BASH_SOURCE[0]}"
    [[ $report == -h || $report == --help ]] && exit 0
    exit 2
fi
if [[ -d $report ]] || ! draft=$(mktemp "$report.XXXXXX" 2>/dev/null); then
    echo "segscope-gpu-report: $report: cannot write it; name a file in a folder that exists" >&2
    exit 2
fi
trap 'echo "Stopped. The steps so far are in $draft" >&2; exit 130' INT TERM

# step TITLE SECONDS COMMAND...
step() {
    local title=$1 limit=$2 start=$SECONDS status
    shift 2
    echo "$title" >&2
    printf '## %s\n\n```\n' "$title" >>"$draft"
    timeout --kill-after=2 "$limit" "$@" >>"$draft" 2>&1
    status=$?
    printf '```\n\nExit status %d, after %d s.' "$status" $((SECONDS - start)) >>"$draft"
    ((status == 124 || status == 137)) && printf ' It was stopped at its limit.' >>"$draft"
    printf '\n\n' >>"$draft"
    ((status == 0)) || failed=1
}

samples=${SAMPLES:-5e7}
printf '# %s on %s\n\n' "$("$segscope" --version)" "$(uname -srm)" >"$draft"
if ! timeout 10 "$segscope" devices --json | grep -q '"software": false'; then
    samples=${SAMPLES:-2e6}
    printf '**There is no hardware GPU here. These are the figures of a software driver.**\n\n' >>"$draft"
fi

step Devices 10 "$segscope" devices
for backend in vulkan opengl; do
    step "Self-test on $backend" 45 "$segscope" self-test --backend "$backend"
done
for backend in vulkan opengl; do
    step "Speed on $backend" 130 "$segscope" bench --backend "$backend" --engine gpu --samples "$samples" --runs 2 \
        --work={generated,float32,float64,one-bin,float32-sum,one-bin-sum,segment-sum,segment-max}
done
if command -v "${PYTHON:-python3}" >/dev/null; then
    step Peers 85 "${PYTHON:-python3}" -u "$here/gpu_peers.py" "$samples"
else
    printf '## Peers\n\nThere is no Python.\n' >>"$draft"
fi

chmod a+r "$draft" && mv "$draft" "$report" || exit 2
echo "Wrote $report" >&2
exit "$failed"
