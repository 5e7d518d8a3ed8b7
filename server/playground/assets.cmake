# Embeds the playground and the OpenAPI description, as the table that playground/assets.h declares.
# Where it is included, this file sets up the build step, which runs it again as a script.

if(NOT CMAKE_SCRIPT_MODE_FILE)
    add_executable(openapi server/generators/openapi.c server/request/parameters.c server/base/text.c)
    target_include_directories(openapi PRIVATE include server)
    target_compile_definitions(openapi PRIVATE RADIALD_VERSION="${PROJECT_VERSION}")
    target_link_libraries(openapi PRIVATE jansson)
    set(template ${PROJECT_SOURCE_DIR}/server/http/openapi.json)
    add_custom_command(OUTPUT openapi.json COMMAND openapi ${template} openapi.json
        DEPENDS openapi ${template})

    set(folder ${CMAKE_CURRENT_LIST_DIR})
    file(GLOB_RECURSE files CONFIGURE_DEPENDS
        ${folder}/*.html ${folder}/*.css ${folder}/*.js ${folder}/*.json ${folder}/*.svg)
    list(APPEND files ${PROJECT_BINARY_DIR}/openapi.json)
    add_custom_command(OUTPUT embedded_assets.c DEPENDS ${files} ${CMAKE_CURRENT_LIST_FILE} VERBATIM
        COMMAND ${CMAKE_COMMAND} "-Dfiles=${files}" -P ${CMAKE_CURRENT_LIST_FILE})
    target_sources(radial PRIVATE ${PROJECT_BINARY_DIR}/embedded_assets.c)
    return()
endif()

set(media_type.html "text/html; charset=utf-8")
set(media_type.css "text/css; charset=utf-8")
set(media_type.js "text/javascript; charset=utf-8")
set(media_type.json "application/json")
set(media_type.svg "image/svg+xml")

foreach(file IN LISTS files)
    string(REPLACE ${CMAKE_CURRENT_LIST_DIR}/ "" name ${file})
    string(REGEX REPLACE ".*/openapi" openapi name ${name})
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
file(WRITE embedded_assets.c "#include \"playground/assets.h\"\n\n${arrays}\n"
    "const struct asset assets[] = {\n${rows}    {NULL},\n};\n")
