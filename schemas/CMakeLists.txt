perfd_embed(perfd_schemas perfd::schemas
  config config.schema.json
  protocol protocol.schema.json
  run run.schema.json
  server server.schema.json
  openapi openapi.json)
