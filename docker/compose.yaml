# GAME=/path/to/repository PERFD_TOKEN=a-long-secret docker compose -f docker/compose.yaml up
services:
  perfd:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    image: perfd
    restart: unless-stopped
    # It reaps what `docker exec` leaves behind, and passes Ctrl-C on to `perfd backup`.
    init: true
    environment:
      PERFD_TOKEN: ${PERFD_TOKEN:?set it to a long secret}
    ports:
      - 127.0.0.1:7077:7077
    volumes:
      - data:/var/lib/perfd
      - ${GAME:?set it to the full path of a repository}:/game:ro

volumes:
  data:
