find_program(NPM npm REQUIRED)

set(modules ${PROJECT_SOURCE_DIR}/node_modules)
add_custom_command(
  OUTPUT ${modules}/.package-lock.json
  COMMAND ${NPM} ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error
  DEPENDS ${PROJECT_SOURCE_DIR}/package-lock.json
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMENT "Installing the dashboard's packages"
  VERBATIM)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*)
set(bundle ${CMAKE_CURRENT_BINARY_DIR}/main)
add_custom_command(
  OUTPUT ${bundle}.js ${bundle}.css
  COMMAND ${modules}/.bin/esbuild src/main.tsx --bundle --minify --target=es2022
          --log-level=warning --outfile=${bundle}.js
  DEPENDS ${sources} tsconfig.json ${modules}/.package-lock.json
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  COMMENT "Bundling the dashboard"
  VERBATIM)

perfd_embed(perfd_web perfd::web
  page index.html
  icon icon.svg
  script ${bundle}.js
  style ${bundle}.css)
