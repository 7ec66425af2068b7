# The guard with its services. Secrets come from deploy/.env; see docs/deploy.md.
# Only the guard publishes a port, and only the guard shares a network with Hindsight's API.
name: memoryguard

x-postgres: &postgres
  image: pgvector/pgvector:0.8.1-pg18
  restart: unless-stopped
  shm_size: 256m
  # Statements and error details can quote memories, so they stay out of the log.
  command: postgres -c jit=off -c shared_buffers=1GB -c max_connections=200 -c log_min_error_statement=panic -c log_error_verbosity=terse
  healthcheck:
    test: [CMD-SHELL, 'pg_isready --host=127.0.0.1 --username="$$POSTGRES_USER"']
    interval: 5s
    start_period: 1m

services:
  guard:
    build: {context: .., dockerfile: deploy/Dockerfile}
    restart: unless-stopped
    stop_grace_period: 30s
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    ports: ["${GUARD_PUBLISH:-127.0.0.1:8787}:8787"]
    networks: [agents, ledger, hindsight, embedder]
    environment:
      MEMORYGUARD_KEY: ${ADMIN_KEY:?}
      MEMORYGUARD_MASTER_KEY: ${MASTER_KEY:?}
      MEMORYGUARD_POSTGRES_URL: postgresql://memoryguard:${LEDGER_PASSWORD:?}@ledger/memoryguard
      MEMORYGUARD_FALKORDB_URL: redis://:${FALKORDB_PASSWORD:?}@falkordb:6379
      MEMORYGUARD_HINDSIGHT_URL: http://hindsight:8888
      MEMORYGUARD_HINDSIGHT_KEY: ${HINDSIGHT_KEY:?}
      MEMORYGUARD_PUBLIC_URL: ${PUBLIC_URL:-}
      MEMORYGUARD_OIDC_ISSUER: ${OIDC_ISSUER:-}
      MEMORYGUARD_OIDC_CLIENT_ID: ${OIDC_CLIENT_ID:-}
      MEMORYGUARD_OIDC_CLIENT_SECRET: ${OIDC_CLIENT_SECRET:-}
      MEMORYGUARD_OIDC_SCOPES: ${OIDC_SCOPES:-}
      MEMORYGUARD_OIDC_GROUPS_CLAIM: ${OIDC_GROUPS_CLAIM:-}
      MEMORYGUARD_OIDC_GROUPS: ${OIDC_GROUPS:-}
      MEMORYGUARD_TRACING_URL: ${TRACING_URL:-}
      MEMORYGUARD_LLM_URL: ${LLM_URL:-}
      MEMORYGUARD_LLM_MODEL: ${LLM_MODEL:-}
      MEMORYGUARD_LLM_KEY: ${LLM_KEY:-}
      MEMORYGUARD_GATEWAY_OPENAI_URL: ${GATEWAY_OPENAI_URL:-}
      MEMORYGUARD_GATEWAY_OPENAI_KEY: ${GATEWAY_OPENAI_KEY:-}
      MEMORYGUARD_GATEWAY_ANTHROPIC_URL: ${GATEWAY_ANTHROPIC_URL:-}
      MEMORYGUARD_GATEWAY_ANTHROPIC_KEY: ${GATEWAY_ANTHROPIC_KEY:-}
      MEMORYGUARD_EMBEDDINGS_URL: ${EMBEDDINGS_URL:-http://embedder:8080/v1}
      MEMORYGUARD_EMBEDDINGS_MODEL: ${EMBEDDINGS_MODEL:-}
      MEMORYGUARD_EMBEDDINGS_KEY: ${EMBEDDINGS_KEY:-none}
      MEMORYGUARD_EMBEDDINGS_MULTILINGUAL_MODEL: ${EMBEDDINGS_MULTILINGUAL_MODEL:-}
    depends_on:
      ledger: {condition: service_healthy}
      falkordb: {condition: service_started}
      hindsight: {condition: service_started}
      embedder: {condition: service_started}

  # It stores nothing, and only the guard can reach it, so it needs no secret.
  embedder:
    build: {context: .., dockerfile: deploy/embedder.Dockerfile}
    restart: unless-stopped
    init: true
    read_only: true
    cap_drop: [ALL]
    networks: [embedder]
    environment:
      EMBEDDER_KEY: ${EMBEDDINGS_KEY:-none}

  ledger:
    <<: *postgres
    networks: [ledger]
    volumes: ["ledger:/var/lib/postgresql"]
    environment:
      POSTGRES_USER: memoryguard
      POSTGRES_PASSWORD: ${LEDGER_PASSWORD:?}

  falkordb:
    image: falkordb/falkordb-server:v4.22.1
    restart: unless-stopped
    networks: [ledger]
    volumes: ["falkordb:/var/lib/falkordb/data"]
    environment:
      REDIS_ARGS: --requirepass ${FALKORDB_PASSWORD:?} --appendonly yes
      # The image's own values cut results at 10,000 rows and refuse a 26th waiting query.
      FALKORDB_ARGS: RESULTSET_SIZE -1 MAX_QUEUED_QUERIES 1000

  hindsight:
    image: ghcr.io/vectorize-io/hindsight-api:1.2.0
    restart: unless-stopped
    networks: [hindsight, hindsight-db]
    environment:
      HINDSIGHT_API_DATABASE_URL: postgresql://hindsight:${HINDSIGHT_DB_PASSWORD:?}@hindsight-db/hindsight
      HINDSIGHT_API_TENANT_EXTENSION: hindsight_api.extensions.builtin.tenant:ApiKeyTenantExtension
      HINDSIGHT_API_TENANT_API_KEY: ${HINDSIGHT_KEY:?}
      HINDSIGHT_API_WORKER_ID: compose
      HINDSIGHT_API_LLM_PROVIDER: ${LLM_PROVIDER:-none}
      HINDSIGHT_API_LLM_BASE_URL: ${LLM_URL:-}
      HINDSIGHT_API_LLM_MODEL: ${LLM_MODEL:-}
      HINDSIGHT_API_LLM_API_KEY: ${LLM_KEY:-none}
      # MCP is a way around the guard. The others keep memory text where no heal can remove it.
      HINDSIGHT_API_MCP_ENABLED: "false"
      HINDSIGHT_API_LLM_TRACE_ENABLED: "false"
      HINDSIGHT_API_AUDIT_LOG_ENABLED: "false"
      HINDSIGHT_API_LOG_LEVEL: critical
      # Both call home otherwise.
      LITELLM_LOCAL_MODEL_COST_MAP: "True"
      ORT_DISABLE_TELEMETRY: "1"
    depends_on:
      hindsight-db: {condition: service_healthy}

  hindsight-db:
    <<: *postgres
    networks: [hindsight-db]
    volumes: ["hindsight-db:/var/lib/postgresql"]
    environment:
      POSTGRES_USER: hindsight
      POSTGRES_PASSWORD: ${HINDSIGHT_DB_PASSWORD:?}

networks:
  agents: {} # your agents' containers join this one
  ledger: {internal: true}
  hindsight: {} # not internal: Hindsight calls its LLM
  hindsight-db: {internal: true}
  embedder: {internal: true}

volumes:
  ledger: {}
  falkordb: {}
  hindsight-db: {}
