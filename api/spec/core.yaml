openapi: 3.0.3
info:
  title: MemoryGuard
  version: "1"
  description: |
    The guard's own API. Hindsight's routes are served beside it, unchanged.

    `x-role` is the lowest role that may call an operation (agent, then analyst, then admin) and
    `x-grant` a grant that it needs; admin keys have every grant. An operation with a `{bank}`
    needs a key that reaches that bank, and one marked `x-all-banks` a key that reaches them all.
    Enums in replies may grow. Treat an unknown verdict as `block`.
servers:
  - url: /guard/v1
security:
  - key: []
paths:
  /health:
    get:
      operationId: getHealth
      summary: Whether the process is alive
      security: []
      responses:
        "200": {description: Alive, content: {application/json: {schema: {$ref: "#/components/schemas/Health"}}}}
  /ready:
    get:
      operationId: getReadiness
      summary: Whether the guard can serve
      description: Ready while Postgres and Hindsight answer. Without FalkorDB it is degraded, and walks the ledger.
      security: []
      responses:
        "200": {description: Ready or degraded, content: {application/json: {schema: {$ref: "#/components/schemas/Health"}}}}
        "503": {description: Not ready, content: {application/json: {schema: {$ref: "#/components/schemas/Health"}}}}
  /metrics:
    get:
      operationId: getMetrics
      summary: This replica's metrics, for Prometheus
      x-role: analyst
      x-all-banks: true
      responses:
        "200": {description: The metrics, content: {text/plain: {schema: {type: string}}}}
        default: {$ref: "#/components/responses/Problem"}
  /me:
    get:
      operationId: getMe
      summary: What the calling key may do
      x-role: agent
      responses:
        "200": {description: The key, content: {application/json: {schema: {$ref: "#/components/schemas/Key"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /keys:
    post:
      operationId: createKey
      summary: Make a key
      x-role: admin
      x-all-banks: true
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/NewKey"}}}
      responses:
        "201":
          description: The key, with its secret, which is not shown again
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Key"
                  - {type: object, required: [key], properties: {key: {type: string}}}
        default: {$ref: "#/components/responses/Problem"}
    get:
      operationId: listKeys
      summary: List keys, without their secrets
      x-role: admin
      x-all-banks: true
      parameters: [{$ref: "#/components/parameters/Cursor"}, {$ref: "#/components/parameters/Limit"}]
      responses:
        "200":
          description: A page of keys
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Key"}}
                  next_cursor: {type: string}
        default: {$ref: "#/components/responses/Problem"}
  /keys/{id}:
    delete:
      operationId: revokeKey
      summary: Revoke a key
      x-role: admin
      x-all-banks: true
      parameters: [{$ref: "#/components/parameters/ID"}]
      responses:
        "200": {description: The revoked key, content: {application/json: {schema: {$ref: "#/components/schemas/Key"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /banks:
    get:
      operationId: listBanks
      summary: List the banks that the key reaches
      x-role: analyst
      parameters: [{$ref: "#/components/parameters/Cursor"}, {$ref: "#/components/parameters/Limit"}]
      responses:
        "200":
          description: A page of banks
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/BankSettings"}}
                  next_cursor: {type: string}
        default: {$ref: "#/components/responses/Problem"}
  /banks/{bank}/settings:
    parameters: [{$ref: "#/components/parameters/Bank"}]
    get:
      operationId: getBankSettings
      summary: Show a bank's settings
      x-role: analyst
      responses:
        "200": {description: The settings, content: {application/json: {schema: {$ref: "#/components/schemas/BankSettings"}}}}
        default: {$ref: "#/components/responses/Problem"}
    put:
      operationId: putBankSettings
      summary: Change a bank's settings
      description: A setting that is left out stays as it is.
      x-role: admin
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                mode: {type: string, enum: [enforce, observe]}
                min_trust: {type: number, format: double, minimum: 0, maximum: 1, description: Recall leaves out memories of lower effective trust}
                mask_secrets: {type: boolean, description: Mask credentials on write and on read}
                replay_url: {type: string, maxLength: 2000, description: Where replay asks the agent again; empty removes it}
      responses:
        "200": {description: The settings, content: {application/json: {schema: {$ref: "#/components/schemas/BankSettings"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /banks/{bank}/answers/{id}:
    put:
      operationId: putAnswer
      summary: Record what the agent said from a recall
      description: Written once. The same text again is a safe retry; other text is 409.
      x-role: agent
      parameters: [{$ref: "#/components/parameters/Bank"}, {$ref: "#/components/parameters/ID"}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [text]
              properties: {text: {type: string, minLength: 1}}
      responses:
        "200":
          description: Recorded
          content: {application/json: {schema: {type: object, required: [id], properties: {id: {type: string}}}}}
        default: {$ref: "#/components/responses/Problem"}
parameters:
  Bank: {name: bank, in: path, required: true, schema: {type: string, minLength: 1, maxLength: 512}}
  ID: {name: id, in: path, required: true, schema: {type: string, minLength: 1, maxLength: 512}}
  Cursor: {name: cursor, in: query, description: The next_cursor of the page before, schema: {type: string, maxLength: 512}}
  Limit: {name: limit, in: query, description: Rows in a page; 100 if left out, schema: {type: integer, minimum: 1, maximum: 1000}}
responses:
  Problem:
    description: An RFC 9457 problem
    content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
schemas:
  Problem:
    type: object
    required: [title, status, code, detail]
    properties:
      title: {type: string}
      status: {type: integer}
      code: {type: string, description: "Stable, for programs"}
      detail: {type: string, description: For people}
  Health:
    type: object
    required: [status]
    properties:
      status: {type: string, enum: [ok, degraded, down]}
      services: {type: object, additionalProperties: {type: string, enum: [up, down]}}
  SourceClass: {type: string, enum: [system_of_record, user_chat, tool_output, agent, email, web, unknown]}
  Role: {type: string, enum: [agent, analyst, admin]}
  Grant: {type: string, enum: [steer, approve, redeem]}
  NewKey:
    type: object
    additionalProperties: false
    required: [name, role]
    properties:
      name: {type: string, maxLength: 200, pattern: '\S'}
      role: {$ref: "#/components/schemas/Role"}
      person: {type: string, maxLength: 200, pattern: '\S', description: Who answers for the key; the name if left out}
      banks:
        type: array
        description: Bank ids, in which * stands for any text; all banks if left out
        maxItems: 1000
        items: {type: string, minLength: 1, maxLength: 512}
      source_classes:
        type: array
        description: The classes that it may claim; if left out all but system_of_record, or all for an admin
        uniqueItems: true
        items: {$ref: "#/components/schemas/SourceClass"}
      grants: {type: array, uniqueItems: true, items: {$ref: "#/components/schemas/Grant"}}
      expires_at: {type: string, format: date-time}
  Key:
    type: object
    required: [id, name, person, role, banks, source_classes, grants, created_at]
    properties:
      id: {type: string}
      name: {type: string}
      person: {type: string}
      role: {$ref: "#/components/schemas/Role"}
      banks: {type: array, items: {type: string}}
      source_classes: {type: array, items: {$ref: "#/components/schemas/SourceClass"}}
      grants: {type: array, items: {$ref: "#/components/schemas/Grant"}}
      created_at: {type: string, format: date-time}
      expires_at: {type: string, format: date-time}
      revoked_at: {type: string, format: date-time}
  BankSettings:
    type: object
    required: [bank, mode, min_trust, mask_secrets, replay_url]
    properties:
      bank: {type: string}
      mode: {type: string, enum: [enforce, observe]}
      min_trust: {type: number, format: double}
      mask_secrets: {type: boolean}
      replay_url: {type: string}
