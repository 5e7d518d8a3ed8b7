# Embeds the playground and the OpenAPI description, as the table that playground/assets.h declares.
# CMake runs again by itself when one of the files changes, comes or goes.

set(media_type.html "text/html; charset=utf-8")
set(media_type.css "text/css; charset=utf-8")
set(media_type.js "text/javascript; charset=utf-8")
set(media_type.json "application/json")
set(media_type.svg "image/svg+xml")

function(embed_assets output)
    set(folder ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
    file(GLOB files CONFIGURE_DEPENDS ${folder}/../http/openapi.json
        ${folder}/*.html ${folder}/*.css ${folder}/*.js ${folder}/*.json ${folder}/*.svg)
    foreach(file IN LISTS files)
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
        cmake_path(GET file FILENAME name)
        cmake_path(GET name EXTENSION LAST_ONLY extension)
        string(MAKE_C_IDENTIFIER ${name} array)
        string(REPLACE playground/index.html "" path /playground/${name})
        string(REPLACE playground/openapi openapi path ${path})
        file(SHA1 ${file} digest)
        file(READ ${file} bytes HEX)
        string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
        string(APPEND arrays "static const unsigned char ${array}[] = {${bytes}};\n")
        string(APPEND rows "    {\"${path}\", \"${media_type${extension}}\", \"\\\"${digest}\\\"\", "
            "${array}, sizeof ${array}},\n")
    endforeach()
    file(CONFIGURE OUTPUT ${output} @ONLY CONTENT [[
#include "playground/assets.h"

@arrays@
const struct asset assets[] = {
@rows@    {NULL},
};
]])
endfunction()

embed_assets(${PROJECT_BINARY_DIR}/embedded_assets.c)
target_sources(radial PRIVATE ${PROJECT_BINARY_DIR}/embedded_assets.c)
