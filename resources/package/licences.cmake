# Runs at install time, after bundle.cmake. Copies the licences of every package that has a file in `bundled`, or whose
# headers are compiled in, and writes their list. FreeType's texts are in a package apart from its library,
# and so are those of the glslang that Qt has built in.
cmake_policy(VERSION 3.28)

set(folder "${CMAKE_INSTALL_PREFIX}/share/doc/segscope/licences")
set(index "Third-party software in this package, as built by conda-forge. The libraries are shared, and can be replaced.\n\n")
set(sources "Where to get the sources of the libraries whose licences promise them. Each one's folder here also has, in
`recipe`, the patches and the scripts that conda-forge built it with.\n\n")

function(install_licence source destination)
    file(INSTALL "${source}" DESTINATION "${folder}/${destination}" MESSAGE_NEVER FOLLOW_SYMLINK_CHAIN)
endfunction()

# A standard text that a package is under and does not carry, from another package that does.
function(borrow_licence package path destination)
    file(GLOB record "${environment}/conda-meta/${package}-[0-9]*.json")
    file(READ "${record}" json)
    string(JSON cached GET "${json}" extracted_package_dir)
    install_licence("${cached}/info/licenses/${path}" ${destination})
endfunction()

# Sets `result` to the first address under `source` in a package's recipe.
function(find_source recipe_folder result)
    file(GLOB recipe "${recipe_folder}/rendered_recipe.yaml" "${recipe_folder}/meta.yaml")
    file(READ "${recipe}" yaml)
    string(REGEX MATCH "\n *source:\n.*" section "${yaml}")
    if(NOT section MATCHES "url:[ \n-]*([a-z]+://[^ \n]+)")
        message(FATAL_ERROR "${recipe} does not say where its source is")
    endif()
    set(${result} "${CMAKE_MATCH_1}" PARENT_SCOPE)
endfunction()

# Writes the notice of a library that is built into Qt's shader tools, from their bill of materials.
function(write_notice name spdx_name)
    file(READ "${environment}/lib/qt6/sbom/qtshadertools-${qt_version}.spdx" bill)
    if(NOT bill MATCHES "PackageName: ${spdx_name}\n([^<]*<text>[^<]*)")
        message(FATAL_ERROR "Qt's bill of materials has no ${name}")
    endif()
    string(REGEX REPLACE "(SPDXID|PackageSupplier|PackageLicenseDeclared):[^\n]*\n|<text>" "" notice "${CMAKE_MATCH_1}")
    string(REGEX MATCH "LicenseID: LicenseRef-MIT-Khronos-old\nExtractedText: <text>([^<]*)" khronos "${bill}")
    file(WRITE "$ENV{DESTDIR}${folder}/${name}/NOTICE.txt"
        "${name} is built into libQt6ShaderTools.\n\n${notice}\n\nLicenseRef-MIT-Khronos-old:\n\n${CMAKE_MATCH_1}\n")
endfunction()

file(GLOB records "${environment}/conda-meta/*.json")
foreach(record IN LISTS records)
    file(READ "${record}" json)
    set(used FALSE)
    if(record MATCHES "/(eigen|cli11|rapidjson|freetype|glslang)-[0-9][^/]*$")
        set(used TRUE)
    endif()
    foreach(file IN LISTS bundled)
        string(FIND "${json}" "\"${file}\"" at)
        if(at GREATER_EQUAL 0)
            set(used TRUE)
            break()
        endif()
    endforeach()
    if(NOT used)
        continue()
    endif()

    foreach(member name version license extracted_package_dir)
        string(JSON ${member} GET "${json}" ${member})
    endforeach()
    string(APPEND index "${name} ${version}: ${license}\n")
    # Some keep their texts among the installed files, and the rest in the package cache.
    set(texts "${extracted_package_dir}/info/licenses" "${extracted_package_dir}/share/licenses")
    set(found FALSE)
    foreach(text IN LISTS texts)
        if(IS_DIRECTORY "${text}")
            install_licence("${text}/" ${name})
            set(found TRUE)
        endif()
    endforeach()
    if(NOT IS_DIRECTORY "${extracted_package_dir}")
        message(FATAL_ERROR "The package cache has lost ${name} and its licence. Delete the environment, and run again.")
    elseif(NOT found)
        message(STATUS "${name} has no licence text, so only its licence's name is listed")
    endif()

    if(license MATCHES "GPL|MPL")
        find_source("${extracted_package_dir}/info/recipe" address)
        string(APPEND sources "${name} ${version}: ${address}\n")
        install_licence("${extracted_package_dir}/info/recipe" ${name})
    endif()
    # The LGPL's version 3 and GCC's exception only add to the GPL, whose text must come with them.
    if(license MATCHES "GPL-3")
        borrow_licence(ccache GPL-3.0.txt ${name})
    endif()
    if(name STREQUAL qt6-main)
        set(qt_version ${version})
    endif()
endforeach()

write_notice(glslang BundledGlslang_Glslang)
write_notice(SPIRV-Cross BundledSpirv_Cross)
borrow_licence(libvulkan-headers LICENSES/Apache-2.0.txt SPIRV-Cross)
string(APPEND index "SPIRV-Cross: Apache-2.0 AND LicenseRef-MIT-Khronos-old\n")
# These have the notices of all else that is built into Qt.
foreach(module qtbase qtshadertools qtsvg)
    install_licence("${environment}/lib/qt6/sbom/${module}-${qt_version}.spdx" qt6-main)
endforeach()

file(WRITE "$ENV{DESTDIR}${folder}/README.txt" "${index}\n${sources}")
