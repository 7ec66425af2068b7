paths:
  /audit:
    get:
      operationId: listAudit
      summary: The audit log, newest first
      description: "Events of no bank are shown only to a key that reaches all banks."
      x-role: analyst
      parameters:
        - $ref: "#/components/parameters/OnlyBank"
        - {name: type, in: query, description: "A type such as purge.done, or its first part; repeatable", schema: {type: array, maxItems: 100, items: {type: string, maxLength: 100}}}
        - {name: actor, in: query, schema: {type: string, maxLength: 512}}
        - {name: subject, in: query, schema: {type: string, maxLength: 512}}
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200": {description: A page of entries, content: {application/json: {schema: {$ref: "#/components/schemas/AuditPage"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /audit/export:
    get:
      operationId: exportAudit
      summary: The audit log as NDJSON, oldest first
      x-role: analyst
      parameters:
        - $ref: "#/components/parameters/OnlyBank"
        - {name: type, in: query, description: "A type such as purge.done, or its first part; repeatable", schema: {type: array, maxItems: 100, items: {type: string, maxLength: 100}}}
        - {name: cursor, in: query, description: "The X-Next-Cursor of the reply before, or the seq of the last entry read", schema: {type: string, maxLength: 512}}
        - {name: limit, in: query, description: "Entries in a reply; 1000 if left out", schema: {type: integer, minimum: 1, maximum: 10000}}
      responses:
        "200":
          description: One AuditEntry a line. An empty reply means that there is no more for now.
          headers:
            X-Next-Cursor: {required: true, schema: {type: string}}
          content: {application/x-ndjson: {}}
        default: {$ref: "#/components/responses/Problem"}
  /audit/verify:
    get:
      operationId: verifyAudit
      summary: Check the whole audit chain
      x-role: analyst
      x-all-banks: true
      parameters:
        - {name: anchor, in: query, description: "The anchor of an earlier check, or the seq:mac of an exported entry, which must still be in the chain", schema: {type: string, maxLength: 512}}
      responses:
        "200": {description: What the check found, content: {application/json: {schema: {$ref: "#/components/schemas/AuditVerification"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /webhooks:
    post:
      operationId: createWebhook
      summary: Send audit entries from now on to a URL
      x-role: admin
      x-all-banks: true
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/NewWebhook"}}}
      responses:
        "201": {description: The webhook with its secret, content: {application/json: {schema: {$ref: "#/components/schemas/Webhook"}}}}
        default: {$ref: "#/components/responses/Problem"}
    get:
      operationId: listWebhooks
      summary: List webhooks and how their deliveries stand
      x-role: admin
      x-all-banks: true
      parameters:
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200": {description: A page of webhooks, content: {application/json: {schema: {$ref: "#/components/schemas/WebhookPage"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /webhooks/{id}:
    delete:
      operationId: deleteWebhook
      summary: Delete a webhook
      x-role: admin
      x-all-banks: true
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200": {description: The deleted webhook, content: {application/json: {schema: {$ref: "#/components/schemas/Webhook"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /webhooks/{id}/resume:
    post:
      operationId: resumeWebhook
      summary: Deliver again now
      x-role: admin
      x-all-banks: true
      parameters:
        - $ref: "#/components/parameters/ID"
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/WebhookResumption"}}}
      responses:
        "200": {description: The webhook, content: {application/json: {schema: {$ref: "#/components/schemas/Webhook"}}}}
        default: {$ref: "#/components/responses/Problem"}
schemas:
  AuditEntry:
    type: object
    required: [seq, at, type, actor, key_id, bank, subject, detail, mac]
    properties:
      seq: {type: integer, format: int64, description: Its place in the chain}
      at: {type: string, format: date-time}
      type: {type: string}
      actor: {type: string, description: "The key's person, or memoryguard"}
      key_id: {type: string}
      bank: {type: string}
      subject: {type: string}
      detail: {type: object}
      mac: {type: string}
  AuditPage:
    type: object
    required: [items]
    properties:
      items: {type: array, items: {$ref: "#/components/schemas/AuditEntry"}}
      next_cursor: {type: string}
  AuditVerification:
    type: object
    required: [ok, entries]
    properties:
      ok: {type: boolean}
      entries: {type: integer, format: int64, description: How many are sound from the first on}
      anchor: {type: string, description: Keep it outside the database and pass it to the next check}
      problem:
        type: object
        required: [seq, kind, message]
        properties:
          seq: {type: integer, format: int64}
          kind: {type: string, enum: [altered, missing]}
          message: {type: string}
  NewWebhook:
    type: object
    additionalProperties: false
    required: [url]
    properties:
      url: {type: string, maxLength: 2000}
      types: {type: array, maxItems: 100, description: Types or their first parts; all if left out, items: {type: string, pattern: '^[a-z_]{1,50}(\.[a-z_]{1,50})?$'}}
  WebhookResumption:
    type: object
    additionalProperties: false
    properties:
      position: {type: integer, format: int64, minimum: 0, description: "Go on after this entry, to skip or to send again"}
  Webhook:
    type: object
    required: [id, url, types, state, position, failures, created_by, created_at]
    properties:
      id: {type: string}
      url: {type: string}
      types: {type: array, items: {type: string}}
      secret: {type: string, description: Shown only once}
      state: {type: string, enum: [active, failing, stopped]}
      position: {type: integer, format: int64, description: The last entry that was delivered or passed over}
      failures: {type: integer}
      last_error: {type: string}
      retry_at: {type: string, format: date-time}
      created_by: {type: string}
      created_at: {type: string, format: date-time}
  WebhookPage:
    type: object
    required: [items]
    properties:
      items: {type: array, items: {$ref: "#/components/schemas/Webhook"}}
      next_cursor: {type: string}
