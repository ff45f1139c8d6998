# Neo4j for Reelgraph, with Browser at http://127.0.0.1:7474.
#
#   export NEO4J_URI=bolt://127.0.0.1:7687 NEO4J_PASSWORD=...
#   docker compose up --wait
#
# With the API and the page too, at http://127.0.0.1:8000:
#
#   export REELGRAPH_TOKEN=...
#   docker compose --profile serve up --wait
#
# The password is set on the first start, and then kept in the volume.

services:
  neo4j:
    image: neo4j:5.26.30
    ports:
      - "127.0.0.1:7474:7474"
      - "127.0.0.1:7687:7687"
    # No env_file: the image takes nearly every NEO4J_* variable for a setting, and stops on an unknown one.
    environment:
      NEO4J_AUTH: "neo4j/${NEO4J_PASSWORD:?set NEO4J_PASSWORD to 8 or more characters, without a slash}"
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_server_memory_heap_max__size: 2g
      NEO4J_server_memory_pagecache_size: 1g
      NEO4J_db_tx__log_preallocate: "false"
      NEO4J_db_tx__log_rotation_size: 32m
      NEO4J_db_tx__log_rotation_retention__policy: keep_none
    volumes:
      - neo4j-data:/data
    healthcheck:
      test: ["CMD", "wget", "--quiet", "--spider", "http://127.0.0.1:7474"]
      interval: 5s
      timeout: 5s
      retries: 12
      start_period: 60s
    stop_grace_period: 60s

  serve:
    profiles: [serve]
    build: .
    depends_on:
      neo4j:
        condition: service_healthy
    ports:
      - "127.0.0.1:8000:8000"
    environment:
      NEO4J_URI: bolt://neo4j:7687
      NEO4J_PASSWORD: "${NEO4J_PASSWORD}"
      REELGRAPH_TOKEN: "${REELGRAPH_TOKEN:-}"  # without one, the server says so and stops
    volumes:
      - reelgraph-home:/home/reelgraph
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - >-
          import os, urllib.request as web;
          web.urlopen(web.Request("http://127.0.0.1:8000/api/health",
          headers={"Authorization": "Bearer " + os.environ["REELGRAPH_TOKEN"]}))
      interval: 10s
      timeout: 10s
      start_period: 30s

volumes:
  reelgraph-home:
  neo4j-data:
