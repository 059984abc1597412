find_program(NPM npm REQUIRED)

set(modules ${PROJECT_SOURCE_DIR}/node_modules)
add_custom_command(
  OUTPUT ${modules}/.package-lock.json
  COMMAND ${NPM} ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error
  DEPENDS ${PROJECT_SOURCE_DIR}/package-lock.json
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMENT "Installing the dashboard's packages"
  VERBATIM)

# In the source tree, like node_modules, so that tsc, ESLint and editors find it.
set(api_types ${CMAKE_CURRENT_SOURCE_DIR}/generated/openapi.d.ts)
add_custom_command(
  OUTPUT ${api_types}
  COMMAND ${modules}/.bin/openapi-typescript schemas/openapi.json
          --output web/generated/openapi.d.ts
  DEPENDS ${PROJECT_SOURCE_DIR}/schemas/openapi.json ${modules}/.package-lock.json
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMENT "Generating the API's types"
  VERBATIM)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*)
# `main` is the dashboard, and `flame_page` the page that perfctl saves.
set(bundles ${CMAKE_CURRENT_BINARY_DIR})
add_custom_command(
  OUTPUT ${bundles}/main.js ${bundles}/main.css ${bundles}/flame_page.js ${bundles}/flame_page.css
  COMMAND ${modules}/.bin/esbuild src/main.tsx src/flame_page.tsx --bundle --minify
          --target=es2022 --log-level=warning --outdir=${bundles}
  DEPENDS ${sources} ${api_types} tsconfig.json ${modules}/.package-lock.json
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  COMMENT "Bundling the dashboard"
  VERBATIM)

perfd_embed(perfd_web perfd::web
  page index.html
  icon icon.svg
  script ${bundles}/main.js
  style ${bundles}/main.css
  flame_script ${bundles}/flame_page.js
  flame_style ${bundles}/flame_page.css)
# An object for each file, so that perfctl links only the flame graph's.
set_target_properties(perfd_web PROPERTIES UNITY_BUILD OFF)
