# The same Neo4j in Docker, for `graphkb db connect bolt://127.0.0.1:7687`. See docs/server.md.
services:
  neo4j:
    image: neo4j:5.26.30-community
    ports:
      - "127.0.0.1:7474:7474"
      - "127.0.0.1:7687:7687"
    volumes:
      - data:/data
    secrets:
      - auth
    environment:
      NEO4J_AUTH_FILE: /run/secrets/auth
      # At each start the image fetches whichever version its list names, and checks no sum. graphkb is tested with 2.13.9.
      NEO4J_PLUGINS: '["graph-data-science"]'
      NEO4J_server_default__advertised__address: "127.0.0.1"
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_dbms_security_procedures_unrestricted: "gds.*"
      NEO4J_dbms_security_procedures_allowlist: "gds.version,gds.list,gds.util.*,gds.graph.project,gds.graph.exists,gds.graph.list,gds.graph.drop,gds.*.stream,gds.*.stats"
      NEO4J_dbms_security_http__access__control__allow__origin: "http://127.0.0.1:7474"
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
      NEO4J_internal_dbms_cypher__ip__blocklist: "0.0.0.0/0,::/0"
      NEO4J_dbms_security_http__static__content__security__policy__header: "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; base-uri 'none'; object-src 'none'; frame-ancestors 'none'; connect-src 'self' ws://127.0.0.1:7687"
      NEO4J_browser_remote__content__hostname__whitelist: "127.0.0.1"
      # This Browser has no relay. The setting guards against accidents only, and `:config` can turn it off.
      NEO4J_browser_post__connect__cmd: "config useReadTransactions: true"
      NEO4J_db_tx__log_preallocate: "false"
      NEO4J_db_tx__log_rotation_retention__policy: "keep_none"
    # If the plugin cannot be fetched, the server starts without it. This makes that visible.
    healthcheck:
      test: ["CMD-SHELL", "NEO4J_USERNAME=neo4j NEO4J_PASSWORD=$$(cut -d/ -f2 /run/secrets/auth) cypher-shell 'RETURN gds.version()'"]
      interval: 30s
      start_period: 2m

  # `docker compose --profile live up graphkb`. It has a Neo4j of its own, and does not use the one above. It is untried.
  # Other commands: `docker compose exec graphkb graphkb device add ...`. See docs/live.md.
  graphkb:
    profiles: [live]
    build:
      context: .
      dockerfile_inline: |
        FROM python:3.13-slim
        COPY pyproject.toml constraints.txt README.md LICENSE /source/
        COPY graphkb /source/graphkb
        COPY loaders /source/loaders
        COPY cypher /source/cypher
        RUN pip install --no-cache-dir --constraint /source/constraints.txt /source && useradd --create-home graphkb
        USER graphkb
    # Only the inbox is published, and only to a proxy on this machine.
    command: ["sh", "-c", "exec graphkb serve --inbox 0.0.0.0:8470 --behind proxy > /dev/null"]
    ports:
      - "127.0.0.1:8470:8470"
    volumes:
      - home:/home/graphkb
    init: true
    restart: unless-stopped

secrets:
  # neo4j/PASSWORD. The password has eight characters or more and no /, and only that of the first start counts.
  auth:
    environment: NEO4J_AUTH
volumes:
  data:
  home:
