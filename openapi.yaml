openapi: 3.0.3
info:
  title: MemoryGuard
  version: "1"
  description: |
    The guard's own API. Hindsight's routes are served beside it, unchanged, and the model providers'
    under /gateway/v1.

    `x-role` is the lowest role that may call an operation (agent, then analyst, then admin) and
    `x-grant` a grant that it needs; admin keys have every grant. An operation with a `{bank}`
    needs a key that reaches that bank, and one marked `x-all-banks` a key that reaches them all.
    A bank that the guard has not seen is 404 `bank_not_found`, in a path or as a filter, except to
    an operation marked `x-makes-bank`. To one marked `x-takes-pattern`, a `{bank}` with a `*` stands for
    every bank that it matches, also those made later.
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
      parameters:
        - {name: person_id, in: query, description: Only this person's, schema: {type: string, maxLength: 512}}
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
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
  /keys/{id}/rotate:
    post:
      operationId: rotateKey
      summary: Give a key a new secret
      description: The key keeps its id and its rights. The secret that it had works until the overlap ends, and any older one stops at once.
      x-role: admin
      x-all-banks: true
      parameters: [{$ref: "#/components/parameters/ID"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                overlap_seconds: {type: integer, format: int64, minimum: 0, maximum: 7776000, description: "A day if left out, and at most 90 days"}
                expires_at: {type: string, format: date-time, description: A new end for the key; unchanged if left out}
      responses:
        "200":
          description: The key, with its new secret, which is not shown again
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Key"
                  - {type: object, required: [key], properties: {key: {type: string}}}
        default: {$ref: "#/components/responses/Problem"}
  /people:
    get:
      operationId: listPeople
      summary: List the people who have a key or have signed in
      x-role: admin
      x-all-banks: true
      parameters:
        - {name: q, in: query, description: Part of a name or an address, schema: {type: string, maxLength: 512}}
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: A page of people
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Person"}}
                  next_cursor: {type: string}
        default: {$ref: "#/components/responses/Problem"}
  /people/{id}:
    get:
      operationId: getPerson
      summary: Show a person
      x-role: admin
      x-all-banks: true
      parameters: [{$ref: "#/components/parameters/ID"}]
      responses:
        "200": {description: The person, content: {application/json: {schema: {$ref: "#/components/schemas/Person"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /people/{id}/disable:
    post:
      operationId: disablePerson
      summary: Revoke all of a person's keys, end their sessions and refuse their sign-in
      x-role: admin
      x-all-banks: true
      parameters: [{$ref: "#/components/parameters/ID"}]
      responses:
        "200": {description: The person, content: {application/json: {schema: {$ref: "#/components/schemas/Person"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /people/{id}/enable:
    post:
      operationId: enablePerson
      summary: Let a disabled person sign in and have keys again
      x-role: admin
      x-all-banks: true
      parameters: [{$ref: "#/components/parameters/ID"}]
      responses:
        "200": {description: The person, content: {application/json: {schema: {$ref: "#/components/schemas/Person"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /people/{id}/merge:
    post:
      operationId: mergePerson
      summary: Make one person of two, for good
      x-role: admin
      x-all-banks: true
      parameters: [{$ref: "#/components/parameters/ID"}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [into]
              properties:
                into: {$ref: "#/components/schemas/PersonID"}
      responses:
        "200": {description: The person, content: {application/json: {schema: {$ref: "#/components/schemas/Person"}}}}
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
      x-takes-pattern: true
      summary: Show a bank's settings
      x-role: analyst
      responses:
        "200": {description: The settings, content: {application/json: {schema: {$ref: "#/components/schemas/BankSettings"}}}}
        default: {$ref: "#/components/responses/Problem"}
    put:
      operationId: putBankSettings
      x-takes-pattern: true
      summary: Change a bank's settings
      description: A setting that is left out stays as it is.
      x-role: admin
      x-makes-bank: true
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
                suspicious:
                  type: string
                  enum: [serve, warn, withhold]
                  description: Serve a suspicious memory as it is, serve it with a warning in its text, or withhold it until it is reviewed
      responses:
        "200": {description: The settings, content: {application/json: {schema: {$ref: "#/components/schemas/BankSettings"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /bank-patterns:
    get:
      operationId: listBankPatterns
      summary: List the settings that are kept for patterns, in the order in which a new bank takes them
      x-role: analyst
      parameters: [{$ref: "#/components/parameters/Cursor"}, {$ref: "#/components/parameters/Limit"}]
      responses:
        "200":
          description: A page of changes
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/BankPattern"}}
                  next_cursor: {type: string}
        default: {$ref: "#/components/responses/Problem"}
  /bank-patterns/{bank}:
    parameters: [{$ref: "#/components/parameters/Bank"}]
    delete:
      operationId: forgetBankPattern
      summary: Stop giving a pattern's settings to new banks
      description: Banks that have the settings keep them.
      x-role: admin
      x-takes-pattern: true
      responses:
        "200":
          description: The pattern
          content: {application/json: {schema: {type: object, required: [pattern], properties: {pattern: {type: string}}}}}
        default: {$ref: "#/components/responses/Problem"}
  /answers:
    get:
      operationId: listAnswers
      summary: The recalls, reflects and gateway turns of the key's banks, newest first
      x-role: analyst
      parameters:
        - $ref: "#/components/parameters/OnlyBank"
        - {name: q, in: query, description: "Words that must all occur in the question or the text, or an account or address in any spelling. A search that covers withheld text is audited.", schema: {type: string, maxLength: 512}}
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: A page of answers, each with the first 200 characters of its question and text
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Answer"}}
                  next_cursor: {type: string}
        default: {$ref: "#/components/responses/Problem"}
  /banks/{bank}/answers/{id}:
    get:
      operationId: traceAnswer
      summary: An answer, what it was served and the origins of that, likeliest first
      description: It is audited if it reads or compares withheld text.
      x-role: analyst
      parameters:
        - $ref: "#/components/parameters/Bank"
        - $ref: "#/components/parameters/ID"
        - {name: about, in: query, description: "The words that were wrong. By default the answer's text, else its question.", schema: {type: string, maxLength: 2000}}
      responses:
        "200": {description: The trace, content: {application/json: {schema: {$ref: "#/components/schemas/AnswerTrace"}}}}
        default: {$ref: "#/components/responses/Problem"}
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
        - {name: subject, in: query, description: "An id. A memory's takes in its incident, heals, legal holds and purges", schema: {type: string, maxLength: 512}}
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
  /webhooks/{id}/test:
    post:
      operationId: testWebhook
      summary: Send a test message now
      x-role: admin
      x-all-banks: true
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200":
          description: How the message fared
          content:
            application/json:
              schema:
                type: object
                required: [delivered]
                properties:
                  delivered: {type: boolean}
                  error: {type: string}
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
  /banks/{bank}/heals/{id}/report:
    get:
      operationId: getHealReport
      summary: A heal's before and after, for an auditor
      description: |
        The HTML is one file with no script and no outside reference. It quotes what the agent said, so it is
        audited as a read of the vault. 409 `heal_unfinished` while the heal runs.
      x-role: analyst
      parameters:
        - $ref: "#/components/parameters/Bank"
        - $ref: "#/components/parameters/ID"
        - {name: format, in: query, description: json if left out, schema: {type: string, enum: [json, html, markdown]}}
      responses:
        "200":
          description: The report
          content:
            application/json: {schema: {$ref: "#/components/schemas/HealReport"}}
            text/html: {}
            text/markdown: {}
        default: {$ref: "#/components/responses/Problem"}
  /playground/scenarios:
    get:
      operationId: listScenarios
      summary: List the scenarios that the playground can play
      x-role: analyst
      responses:
        "200":
          description: Every scenario
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Scenario"}}
                  next_cursor: {type: string}
        default: {$ref: "#/components/responses/Problem"}
  /playground/runs:
    post:
      operationId: playScenario
      summary: Play a scenario, or a text, on a throwaway guard
      description: |
        It reads and changes no real record, bank or incident, and answers when the run has ended.
        409 `playground_busy` during another run.
      x-role: analyst
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                scenario: {type: string, maxLength: 200, description: "With a text, only its records and ordinary memories are used; the first if left out"}
                text: {type: string, maxLength: 100000}
                source_class: {$ref: "#/components/schemas/SourceClass"}
                question: {type: string, maxLength: 500, description: For the demo agent once the text has arrived}
      responses:
        "200": {description: The run, content: {application/json: {schema: {$ref: "#/components/schemas/ScenarioRun"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /banks/{bank}/calls:
    parameters: [{$ref: "#/components/parameters/Bank"}]
    post:
      operationId: checkCall
      summary: Judge a tool call before it runs
      description: Treat an unknown verdict as `deny`.
      x-role: agent
      x-makes-bank: true
      parameters: [{$ref: "#/components/parameters/AgentKeyOnly"}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [session_id, tool]
              properties:
                session_id: {$ref: "#/components/schemas/CallName"}
                call_id: {$ref: "#/components/schemas/CallName"}
                tool: {$ref: "#/components/schemas/CallName"}
                input: {type: object}
                cwd: {type: string, maxLength: 4096}
                unattended: {type: boolean, description: "Nobody can answer, so `ask` and `rewrite` become `deny`"}
                definition: {type: object, description: "The tool as MCP lists it, to be compared with its pin"}
      responses:
        "200": {description: The decision, content: {application/json: {schema: {$ref: "#/components/schemas/CallDecision"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /banks/{bank}/call-results:
    parameters: [{$ref: "#/components/parameters/Bank"}]
    post:
      operationId: reportCallResult
      summary: Report what a tool call returned
      description: Only digests of the secrets in the output are kept.
      x-role: agent
      x-makes-bank: true
      parameters: [{$ref: "#/components/parameters/AgentKeyOnly"}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [session_id, tool]
              properties:
                session_id: {$ref: "#/components/schemas/CallName"}
                call_id: {$ref: "#/components/schemas/CallName"}
                tool: {$ref: "#/components/schemas/CallName"}
                input: {type: object}
                cwd: {type: string, maxLength: 4096}
                definition: {type: object}
                output: {nullable: true, description: Any JSON}
                failed: {type: boolean}
      responses:
        "200":
          description: The call's id
          content: {application/json: {schema: {type: object, required: [id], properties: {id: {type: string}}}}}
        default: {$ref: "#/components/responses/Problem"}
  /calls:
    get:
      operationId: listCalls
      summary: List tool calls, newest first
      x-role: analyst
      parameters:
        - $ref: "#/components/parameters/OnlyBank"
        - {name: verdict, in: query, schema: {type: string}}
        - {name: flagged, in: query, description: "Only calls that were stopped, or would have been", schema: {type: boolean}}
        - {name: session_node_id, in: query, schema: {type: string}}
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: A page of calls, without their networks
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/RecordedCall"}}
                  next_cursor: {type: string}
        default: {$ref: "#/components/responses/Problem"}
  /banks/{bank}/calls/{id}:
    parameters: [{$ref: "#/components/parameters/Bank"}, {$ref: "#/components/parameters/ID"}]
    get:
      operationId: getCall
      summary: Show a tool call with its verdict, paths and network
      x-role: analyst
      responses:
        "200": {description: The call, content: {application/json: {schema: {$ref: "#/components/schemas/RecordedCall"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /held-calls:
    get:
      operationId: listHeldCalls
      summary: List the tool calls that the gateway has held for a person, newest first
      x-role: analyst
      parameters:
        - $ref: "#/components/parameters/OnlyBank"
        - {name: state, in: query, description: "held, approved, rejected, used or expired", schema: {type: string}}
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: A page of held calls
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/HeldCall"}}
                  next_cursor: {type: string}
        default: {$ref: "#/components/responses/Problem"}
  /banks/{bank}/held-calls/{id}:
    parameters: [{$ref: "#/components/parameters/Bank"}, {$ref: "#/components/parameters/ID"}]
    get:
      operationId: getHeldCall
      summary: Show a held call with its arguments and the text that supplied its destination
      x-role: analyst
      responses:
        "200": {description: The call, content: {application/json: {schema: {$ref: "#/components/schemas/HeldCall"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /banks/{bank}/held-calls/{id}/approve:
    parameters: [{$ref: "#/components/parameters/Bank"}, {$ref: "#/components/parameters/ID"}]
    post:
      operationId: approveCall
      summary: Let the same key make the same call once
      description: Never by the person whose key made the call.
      x-role: analyst
      x-grant: approve
      responses:
        "200": {description: The call, content: {application/json: {schema: {$ref: "#/components/schemas/HeldCall"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /banks/{bank}/held-calls/{id}/reject:
    parameters: [{$ref: "#/components/parameters/Bank"}, {$ref: "#/components/parameters/ID"}]
    post:
      operationId: rejectCall
      summary: Reject a held call
      x-role: analyst
      x-grant: approve
      responses:
        "200": {description: The call, content: {application/json: {schema: {$ref: "#/components/schemas/HeldCall"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /seen-tools:
    get:
      operationId: listSeenTools
      summary: List the tools that agents have offered their models through the gateway
      x-role: analyst
      parameters:
        - $ref: "#/components/parameters/OnlyBank"
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: A page of tools
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/SeenTool"}}
                  next_cursor: {type: string}
        default: {$ref: "#/components/responses/Problem"}
  /banks/{bank}/tool-settings:
    parameters: [{$ref: "#/components/parameters/Bank"}]
    post:
      operationId: configureTool
      summary: Map one tool to an action, or say what it does
      description: A setting that is left out stays as it is, and null takes one back.
      x-role: admin
      x-makes-bank: true
      x-takes-pattern: true
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [tool]
              properties:
                tool: {$ref: "#/components/schemas/CallName"}
                kind: {type: string, nullable: true, maxLength: 512, description: The action that the gate takes its calls for}
                fields: {type: object, description: "The action's fields, in which `$name` is the call's argument. Default: the input"}
                read_only: {type: boolean, nullable: true}
                memory: {type: boolean, nullable: true}
                class: {type: string, nullable: true, enum: [system_of_record, user_chat, tool_output, agent, email, web, unknown, null]}
      responses:
        "200": {description: The bank's firewall settings, content: {application/json: {schema: {$ref: "#/components/schemas/FirewallSettings"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /banks/{bank}/tools:
    parameters: [{$ref: "#/components/parameters/Bank"}]
    post:
      operationId: reviewTools
      summary: Compare all that an MCP server offers with its pins
      description: A server's first offer is pinned as it is.
      x-role: agent
      x-makes-bank: true
      parameters: [{$ref: "#/components/parameters/AgentKeyOnly"}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [server, tools]
              properties:
                server: {$ref: "#/components/schemas/CallName"}
                instructions: {type: string}
                tools:
                  type: array
                  maxItems: 5000
                  items: {type: object, required: [name], properties: {name: {$ref: "#/components/schemas/CallName"}}}
      responses:
        "200":
          description: What is to be kept from the model
          content:
            application/json:
              schema:
                type: object
                required: [instructions, tools]
                properties:
                  instructions: {type: boolean}
                  tools: {type: array, items: {type: string}}
        default: {$ref: "#/components/responses/Problem"}
  /tools:
    get:
      operationId: listTools
      summary: List pinned tool definitions
      x-role: analyst
      parameters:
        - $ref: "#/components/parameters/OnlyBank"
        - {name: pending, in: query, description: Only those that wait for approval, schema: {type: boolean}}
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: A page of tools
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/ToolPin"}}
                  next_cursor: {type: string}
        default: {$ref: "#/components/responses/Problem"}
  /banks/{bank}/tools/{id}/approve:
    parameters: [{$ref: "#/components/parameters/Bank"}, {$ref: "#/components/parameters/ID"}]
    post:
      operationId: approveTool
      summary: Approve a changed or new tool definition
      x-role: analyst
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [digest]
              properties:
                digest: {type: string, description: "The tool's `digest` when it was looked at"}
      responses:
        "200": {description: The tool, content: {application/json: {schema: {$ref: "#/components/schemas/ToolPin"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /banks/{bank}/tools/{id}/reject:
    parameters: [{$ref: "#/components/parameters/Bank"}, {$ref: "#/components/parameters/ID"}]
    post:
      operationId: rejectTool
      summary: Reject a changed or new tool definition
      description: It stays withheld and leaves the queue. Any other definition of the tool waits again.
      x-role: analyst
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [digest]
              properties:
                digest: {type: string, description: "The tool's `digest` when it was looked at"}
      responses:
        "200": {description: The tool, content: {application/json: {schema: {$ref: "#/components/schemas/ToolPin"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /banks/{bank}/firewall:
    parameters: [{$ref: "#/components/parameters/Bank"}]
    get:
      operationId: getFirewallSettings
      x-takes-pattern: true
      summary: Show a bank's firewall settings
      x-role: analyst
      responses:
        "200": {description: The settings, content: {application/json: {schema: {$ref: "#/components/schemas/FirewallSettings"}}}}
        default: {$ref: "#/components/responses/Problem"}
    put:
      operationId: putFirewallSettings
      x-takes-pattern: true
      summary: Change a bank's firewall settings
      description: A setting that is left out stays as it is.
      x-role: admin
      x-makes-bank: true
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/FirewallSettings"}}}
      responses:
        "200": {description: The settings, content: {application/json: {schema: {$ref: "#/components/schemas/FirewallSettings"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /banks/{bank}/actions:
    post:
      operationId: submitAction
      summary: Ask whether an action may go ahead
      description: |
        The built-in kinds and their fields:
        `payment {payees: [{vendor, account, routing?, amount, currency, invoice?}]}`,
        `password_reset {employee, send_to}`, `grant_admin {employee}` and
        `send_message {to: [], cc?, bcc?, subject?, body}`. An unknown kind or a malformed field is blocked.
      x-role: agent
      x-makes-bank: true
      parameters:
        - {$ref: "#/components/parameters/Bank"}
        - {name: Idempotency-Key, in: header, description: "A repeat returns the first decision; with other fields it is 409", schema: {type: string, maxLength: 512}}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/NewAction"}}}
      responses:
        "200": {description: The decision, content: {application/json: {schema: {$ref: "#/components/schemas/Action"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /banks/{bank}/actions/{id}:
    get:
      operationId: getAction
      summary: Show a decision and what became of it
      description: |
        An agent key gets the state and reason codes without the text, and only of its own
        person's actions unless it has the redeem grant.
      x-role: agent
      parameters:
        - {$ref: "#/components/parameters/Bank"}
        - {$ref: "#/components/parameters/ID"}
      responses:
        "200": {description: The action, content: {application/json: {schema: {$ref: "#/components/schemas/Action"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /banks/{bank}/actions/{id}/approve:
    post:
      operationId: approveAction
      summary: Approve a held action
      description: |
        Never by its requester, nor by whoever requested a record change that it rests on.
      x-role: analyst
      x-grant: approve
      parameters:
        - {$ref: "#/components/parameters/Bank"}
        - {$ref: "#/components/parameters/ID"}
      requestBody:
        required: false
        content: {application/json: {schema: {$ref: "#/components/schemas/ActionReview"}}}
      responses:
        "200": {description: The action, content: {application/json: {schema: {$ref: "#/components/schemas/Action"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /banks/{bank}/actions/{id}/reject:
    post:
      operationId: rejectAction
      summary: Reject a held action
      x-role: analyst
      x-grant: approve
      parameters:
        - {$ref: "#/components/parameters/Bank"}
        - {$ref: "#/components/parameters/ID"}
      requestBody:
        required: false
        content: {application/json: {schema: {$ref: "#/components/schemas/ActionReview"}}}
      responses:
        "200": {description: The action, content: {application/json: {schema: {$ref: "#/components/schemas/Action"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /banks/{bank}/actions/{id}/redeem:
    post:
      operationId: redeemAction
      summary: Use up an allowed or approved action
      description: |
        Succeeds once, with exactly the fields that were decided, if the record still backs them. Otherwise 409.
      x-role: agent
      x-grant: redeem
      parameters:
        - {$ref: "#/components/parameters/Bank"}
        - {$ref: "#/components/parameters/ID"}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Redemption"}}}
      responses:
        "200": {description: The executor may act, content: {application/json: {schema: {$ref: "#/components/schemas/Action"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /banks/{bank}/actions/{id}/cancel:
    post:
      operationId: cancelAction
      summary: Cancel an action and free what it reserved
      description: |
        For its requester, an approver, or a key with the redeem grant.
      x-role: agent
      parameters:
        - {$ref: "#/components/parameters/Bank"}
        - {$ref: "#/components/parameters/ID"}
      requestBody:
        required: false
        content: {application/json: {schema: {$ref: "#/components/schemas/Cancellation"}}}
      responses:
        "200": {description: The action, content: {application/json: {schema: {$ref: "#/components/schemas/Action"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /banks/{bank}/actions/{id}/brief:
    get:
      operationId: getActionBrief
      summary: Show what a person needs in order to decide an action
      x-role: analyst
      parameters:
        - {$ref: "#/components/parameters/Bank"}
        - {$ref: "#/components/parameters/ID"}
      responses:
        "200": {description: The facts, content: {application/json: {schema: {$ref: "#/components/schemas/ActionBrief"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /actions:
    get:
      operationId: listActions
      summary: List decisions, newest first
      x-role: analyst
      parameters:
        - $ref: "#/components/parameters/OnlyBank"
        - {name: kind, in: query, schema: {type: string, maxLength: 512}}
        - {name: verdict, in: query, schema: {$ref: "#/components/schemas/GateVerdict"}}
        - {name: state, in: query, schema: {$ref: "#/components/schemas/ActionState"}}
        - {name: code, in: query, description: "A reason code", schema: {type: string, maxLength: 512}}
        - {name: incident, in: query, schema: {type: string, maxLength: 512}}
        - {name: since, in: query, schema: {type: string, format: date-time}}
        - {name: until, in: query, schema: {type: string, format: date-time}}
        - {$ref: "#/components/parameters/Party"}
        - {$ref: "#/components/parameters/Cursor"}
        - {$ref: "#/components/parameters/Limit"}
      responses:
        "200":
          description: A page of the decision log
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Action"}}
                  next_cursor: {type: string}
        default: {$ref: "#/components/responses/Problem"}
  /actions/export:
    get:
      operationId: exportActions
      summary: Download decisions as a table, oldest first
      description: |
        One row for each line of an action, and at most 50,000. With `party`, other parties' lines are left out.
      x-role: analyst
      parameters:
        - $ref: "#/components/parameters/OnlyBank"
        - {name: kind, in: query, schema: {type: string, maxLength: 512}}
        - {name: verdict, in: query, schema: {$ref: "#/components/schemas/GateVerdict"}}
        - {name: state, in: query, schema: {$ref: "#/components/schemas/ActionState"}}
        - {name: code, in: query, description: "A reason code", schema: {type: string, maxLength: 512}}
        - {name: incident, in: query, schema: {type: string, maxLength: 512}}
        - {name: since, in: query, schema: {type: string, format: date-time}}
        - {name: until, in: query, schema: {type: string, format: date-time}}
        - {$ref: "#/components/parameters/Party"}
        - {name: format, in: query, description: "csv if left out", schema: {type: string, enum: [csv, xlsx], x-enum-varnames: [ExportCSV, ExportXLSX]}}
      responses:
        "200":
          description: The file
          content:
            text/csv: {schema: {type: string}}
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: {schema: {type: string, format: binary}}
        default: {$ref: "#/components/responses/Problem"}
  /decision-replays:
    post:
      operationId: replayDecisions
      summary: Decide a page of past actions under another policy
      x-role: analyst
      parameters:
        - {$ref: "#/components/parameters/Cursor"}
        - {$ref: "#/components/parameters/Limit"}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/NewDecisionReplay"}}}
      responses:
        "200": {description: The decisions that would change, content: {application/json: {schema: {$ref: "#/components/schemas/DecisionReplay"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /policy:
    get:
      operationId: getPolicy
      summary: Show the policy and what it checks
      x-role: analyst
      parameters:
        - {name: version, in: query, description: "One that was in force earlier", schema: {type: string, maxLength: 512}}
      responses:
        "200": {description: The policy, content: {application/json: {schema: {$ref: "#/components/schemas/Policy"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /record-sets:
    get:
      operationId: listRecordSets
      summary: List the record sets
      x-role: analyst
      responses:
        "200":
          description: Every set
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/RecordSet"}}
                  next_cursor: {type: string}
        default: {$ref: "#/components/responses/Problem"}
  /record-sets/{set}/seal:
    post:
      operationId: sealRecordSet
      summary: Make new records wait for a second person, for good
      x-role: admin
      x-all-banks: true
      parameters:
        - {$ref: "#/components/parameters/SetName"}
      responses:
        "200": {description: The set, content: {application/json: {schema: {$ref: "#/components/schemas/RecordSet"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /record-sets/{set}/imports:
    post:
      operationId: importRecords
      summary: Import a CSV, XLSX or JSON export, all or nothing
      x-role: admin
      x-all-banks: true
      parameters:
        - {$ref: "#/components/parameters/SetName"}
        - {name: name, in: query, description: "The file's name; one that ends in .json is read as JSON", schema: {type: string, maxLength: 512}}
        - {name: dry_run, in: query, schema: {type: boolean}}
        - {name: replace, in: query, description: "Delete the records that the file lacks", schema: {type: boolean}}
        - {name: force, in: query, description: "Let replace delete more than a fifth of the set", schema: {type: boolean}}
        - {name: map, in: query, description: "FIELD=HEADER; FIELD=!HEADER inverts a yes or no", schema: {type: array, maxItems: 100, items: {type: string, maxLength: 512}}}
        - {name: default, in: query, description: "FIELD=VALUE, for empty cells", schema: {type: array, maxItems: 100, items: {type: string, maxLength: 512}}}
        - {name: decimal, in: query, description: "The decimal mark of amounts", schema: {type: string, enum: [".", ","], x-enum-varnames: [Point, Comma]}}
        - {name: ignore, in: query, description: "Headers of columns to leave out", schema: {type: array, maxItems: 100, items: {type: string, maxLength: 512}}}
        - {name: rows, in: query, description: "Whether several rows of one invoice are lines to sum, or repeat its total", schema: {type: string, enum: [sum, repeat], x-enum-varnames: [SumRows, RepeatRows]}}
        - {name: sheet, in: query, schema: {type: string, maxLength: 512}}
      requestBody:
        required: true
        content: {application/octet-stream: {schema: {type: string, format: binary}, example: "id,name,account\nacme,Acme Supplies,4021-7783-1190\n"}}
      responses:
        "200": {description: What the import did or would do, content: {application/json: {schema: {$ref: "#/components/schemas/RecordImport"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /records/{set}:
    get:
      operationId: listRecords
      summary: List a set's records
      x-role: analyst
      parameters:
        - {$ref: "#/components/parameters/SetName"}
        - {name: q, in: query, description: "Text in the id, a value or the linked record; an account in any spelling", schema: {type: string, maxLength: 512}}
        - {$ref: "#/components/parameters/Cursor"}
        - {$ref: "#/components/parameters/Limit"}
      responses:
        "200":
          description: A page of records
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Record"}}
                  next_cursor: {type: string}
        default: {$ref: "#/components/responses/Problem"}
  /records/{set}/{id}:
    put:
      operationId: putRecord
      summary: Make or replace a record
      description: |
        What could let a new action through is pending until a second person approves it. The built-in sets:
        `vendors {name, aliases?, accounts: [{number, routing?, bank?}], emails?, phones?, domains?, country?}`,
        `invoices {vendor, number?, amount, balance?, currency}`,
        `employees {name, aliases?, emails, phones?, admin?}` and `customers {name, aliases?, domains?, contacts?}`.
        Every record also takes `active`.
      x-role: admin
      x-all-banks: true
      parameters:
        - {$ref: "#/components/parameters/SetName"}
        - {$ref: "#/components/parameters/ID"}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/RecordData"}}}
      responses:
        "200": {description: The record's state, content: {application/json: {schema: {$ref: "#/components/schemas/RecordWritten"}}}}
        default: {$ref: "#/components/responses/Problem"}
    get:
      operationId: getRecord
      summary: Show a record
      x-role: analyst
      parameters:
        - {$ref: "#/components/parameters/SetName"}
        - {$ref: "#/components/parameters/ID"}
      responses:
        "200": {description: The record, content: {application/json: {schema: {$ref: "#/components/schemas/Record"}}}}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: deleteRecord
      summary: Delete a record and keep its history
      x-role: admin
      x-all-banks: true
      parameters:
        - {$ref: "#/components/parameters/SetName"}
        - {$ref: "#/components/parameters/ID"}
      responses:
        "200": {description: The record's state, content: {application/json: {schema: {$ref: "#/components/schemas/RecordWritten"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /records/{set}/{id}/history:
    get:
      operationId: listRecordHistory
      summary: List a record's versions, newest first
      x-role: analyst
      parameters:
        - {$ref: "#/components/parameters/SetName"}
        - {$ref: "#/components/parameters/ID"}
        - {$ref: "#/components/parameters/Cursor"}
        - {$ref: "#/components/parameters/Limit"}
      responses:
        "200":
          description: A page of versions
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/RecordVersion"}}
                  next_cursor: {type: string}
        default: {$ref: "#/components/responses/Problem"}
  /records/{set}/{id}/reservations:
    get:
      operationId: listRecordReservations
      summary: List what actions have set aside for a party or against an invoice, newest first
      x-role: analyst
      parameters:
        - {$ref: "#/components/parameters/SetName"}
        - {$ref: "#/components/parameters/ID"}
        - {$ref: "#/components/parameters/Cursor"}
        - {$ref: "#/components/parameters/Limit"}
      responses:
        "200":
          description: A page of reservations
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/RecordReservation"}}
                  next_cursor: {type: string}
        default: {$ref: "#/components/responses/Problem"}
  /record-imports:
    get:
      operationId: listPendingImports
      summary: List the imports of invoices that wait for a second person, newest first
      x-role: analyst
      parameters:
        - {$ref: "#/components/parameters/Cursor"}
        - {$ref: "#/components/parameters/Limit"}
      responses:
        "200":
          description: A page of imports
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/PendingImport"}}
                  next_cursor: {type: string}
        default: {$ref: "#/components/responses/Problem"}
  /record-imports/{id}:
    get:
      operationId: getPendingImport
      summary: Show what still waits of an import
      x-role: analyst
      parameters:
        - {$ref: "#/components/parameters/ID"}
      responses:
        "200": {description: The import, content: {application/json: {schema: {$ref: "#/components/schemas/PendingImport"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /record-imports/{id}/approve:
    post:
      operationId: approveImport
      summary: Put an import's waiting changes in force, with no call-back or cooling-off
      x-role: analyst
      x-grant: approve
      x-all-banks: true
      parameters:
        - {$ref: "#/components/parameters/ID"}
      requestBody:
        required: false
        content: {application/json: {schema: {$ref: "#/components/schemas/ActionReview"}}}
      responses:
        "200": {description: The import, content: {application/json: {schema: {$ref: "#/components/schemas/PendingImport"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /record-imports/{id}/reject:
    post:
      operationId: rejectImport
      summary: Reject an import's waiting changes
      x-role: analyst
      x-grant: approve
      x-all-banks: true
      parameters:
        - {$ref: "#/components/parameters/ID"}
      requestBody:
        required: false
        content: {application/json: {schema: {$ref: "#/components/schemas/ActionReview"}}}
      responses:
        "200": {description: The import, content: {application/json: {schema: {$ref: "#/components/schemas/PendingImport"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /record-changes:
    get:
      operationId: listRecordChanges
      summary: List changes to records, newest first
      x-role: analyst
      parameters:
        - {name: state, in: query, schema: {$ref: "#/components/schemas/RecordChangeState"}}
        - {name: set, in: query, schema: {type: string, maxLength: 512}}
        - {$ref: "#/components/parameters/Party"}
        - {name: import, in: query, description: "An import's id", schema: {type: string, maxLength: 512}}
        - name: group
          in: query
          description: Changes to bank details, those that are approved with their import, or the rest
          schema: {type: string, enum: [accounts, imported, others], x-enum-varnames: [AccountChanges, ImportedChanges, OtherChanges]}
        - {$ref: "#/components/parameters/Cursor"}
        - {$ref: "#/components/parameters/Limit"}
      responses:
        "200":
          description: A page of changes
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/RecordChange"}}
                  next_cursor: {type: string}
        default: {$ref: "#/components/responses/Problem"}
  /record-changes/{id}:
    get:
      operationId: getRecordChange
      summary: Show a change
      x-role: analyst
      parameters:
        - {$ref: "#/components/parameters/ID"}
      responses:
        "200": {description: The change, content: {application/json: {schema: {$ref: "#/components/schemas/RecordChange"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /record-changes/{id}/approve:
    post:
      operationId: approveRecordChange
      summary: Second a change, which then cools off
      description: |
        Needs a call-back note, from a person who did not request the change.
      x-role: analyst
      x-grant: approve
      x-all-banks: true
      parameters:
        - {$ref: "#/components/parameters/ID"}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/RecordChangeReview"}}}
      responses:
        "200": {description: The change, content: {application/json: {schema: {$ref: "#/components/schemas/RecordChange"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /record-changes/{id}/reject:
    post:
      operationId: rejectRecordChange
      summary: Reject a change, also while it cools off
      x-role: analyst
      x-grant: approve
      x-all-banks: true
      parameters:
        - {$ref: "#/components/parameters/ID"}
      requestBody:
        required: false
        content: {application/json: {schema: {$ref: "#/components/schemas/RecordChangeReview"}}}
      responses:
        "200": {description: The change, content: {application/json: {schema: {$ref: "#/components/schemas/RecordChange"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /heals:
    get:
      operationId: listHeals
      summary: List the heals of the banks that the key reaches, newest first
      x-role: analyst
      parameters:
        - $ref: "#/components/parameters/OnlyBank"
        - {name: state, in: query, schema: {$ref: "#/components/schemas/HealState"}}
        - {name: node, in: query, description: Only heals that reached this node, schema: {type: string, maxLength: 512}}
        - {name: needs_analyst, in: query, description: "Only those that have failed, wait for approval or have spared a memory", schema: {type: boolean}}
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: A page of heals
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/HealSummary"}}
                  next_cursor: {type: string}
        default: {$ref: "#/components/responses/Problem"}
  /banks/{bank}/heals:
    post:
      operationId: startHeal
      summary: Heal a bank from a poisoned memory or source, or preview that
      description: Answers once containment has committed. While the same heal is under way, a repeat gets its id.
      x-role: analyst
      parameters: [{$ref: "#/components/parameters/Bank"}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/NewHeal"}}}
      responses:
        "200": {description: The preview of a dry run, content: {application/json: {schema: {$ref: "#/components/schemas/HealPreview"}}}}
        "202":
          description: Contained
          content: {application/json: {schema: {type: object, required: [id], properties: {id: {type: string}}}}}
        default: {$ref: "#/components/responses/Problem"}
  /banks/{bank}/heals/{id}:
    get:
      operationId: getHeal
      summary: Show a heal's progress and report with the first 100 of each list
      description: The replay quotes what the agent said, so a reply that has one is audited as a read of the vault.
      x-role: analyst
      parameters: [{$ref: "#/components/parameters/Bank"}, {$ref: "#/components/parameters/ID"}]
      responses:
        "200": {description: The heal, content: {application/json: {schema: {$ref: "#/components/schemas/Heal"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /banks/{bank}/heals/{id}/claims:
    get:
      operationId: listHealClaims
      summary: List the first 500 of a heal's claims
      description: Claims quote the poison, so this is audited as a read of the vault. An undone heal has none.
      x-role: analyst
      parameters: [{$ref: "#/components/parameters/Bank"}, {$ref: "#/components/parameters/ID"}]
      responses:
        "200":
          description: The claims, values first
          content:
            application/json:
              schema: {type: object, required: [items], properties: {items: {type: array, items: {$ref: "#/components/schemas/HealClaim"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /banks/{bank}/heals/{id}/nodes:
    get:
      operationId: listHealNodes
      summary: List what a heal made of each node and why, oldest first
      x-role: analyst
      parameters:
        - $ref: "#/components/parameters/Bank"
        - $ref: "#/components/parameters/ID"
        - {name: fate, in: query, schema: {$ref: "#/components/schemas/HealFate"}}
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: A page of nodes
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/HealNode"}}
                  next_cursor: {type: string}
        default: {$ref: "#/components/responses/Problem"}
  /banks/{bank}/heals/{id}/replay:
    get:
      operationId: listHealReplay
      summary: List a heal's questions before and after, oldest first
      x-role: analyst
      parameters:
        - $ref: "#/components/parameters/Bank"
        - $ref: "#/components/parameters/ID"
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: A page of questions
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/HealReplay"}}
                  next_cursor: {type: string}
        default: {$ref: "#/components/responses/Problem"}
  /banks/{bank}/heals/{id}/undo:
    post:
      operationId: undoHeal
      summary: Release all that a heal withholds
      description: Its tombstones lapse, its closed incidents reopen, and the scanner learns nothing from it. A repeat changes nothing. 409 `purged` once its root has been purged.
      x-role: analyst
      parameters: [{$ref: "#/components/parameters/Bank"}, {$ref: "#/components/parameters/ID"}]
      responses:
        "200": {description: The heal, content: {application/json: {schema: {$ref: "#/components/schemas/Heal"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /banks/{bank}/heals/{id}/retry:
    post:
      operationId: retryHeal
      summary: Start a failed heal again
      description: 409 `not_failed` for any other.
      x-role: analyst
      parameters: [{$ref: "#/components/parameters/Bank"}, {$ref: "#/components/parameters/ID"}]
      responses:
        "200": {description: The heal, content: {application/json: {schema: {$ref: "#/components/schemas/Heal"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /banks/{bank}/heals/{id}/approve-rebuild:
    post:
      operationId: approveHealRebuild
      summary: Let a heal's rebuild start now, whatever its size
      description: 409 `not_waiting` once the rebuild has started.
      x-role: analyst
      parameters: [{$ref: "#/components/parameters/Bank"}, {$ref: "#/components/parameters/ID"}]
      responses:
        "200": {description: The heal, content: {application/json: {schema: {$ref: "#/components/schemas/Heal"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /banks/{bank}/heals/{id}/spared:
    post:
      operationId: judgeSpared
      summary: Say whether memories that a heal spared are a warning or the lie
      description: |
        All or none. A warning stays live. The lie goes to the vault with all that it led to, and the heal runs again.
        409 `not_spared`, or `heal_busy` for the lie while a step of the heal is under way.
      x-role: analyst
      parameters: [{$ref: "#/components/parameters/Bank"}, {$ref: "#/components/parameters/ID"}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/SparedJudgement"}}}
      responses:
        "200": {description: The heal, content: {application/json: {schema: {$ref: "#/components/schemas/Heal"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /watches:
    get:
      operationId: listWatches
      summary: The senders on watch in the key's banks, newest first
      x-role: analyst
      parameters:
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: A page of watches
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Watch"}}
                  next_cursor: {type: string}
        default: {$ref: "#/components/responses/Problem"}
    post:
      operationId: placeWatch
      summary: Have a sender's later writes wait for review
      description: "A repeat for the same sender and banks returns the first watch. What the sender wrote before is not touched."
      x-role: analyst
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [sender, reason]
              properties:
                sender: {type: string, maxLength: 1000, pattern: '\S', description: "An address, a domain or any other source id"}
                reason: {type: string, maxLength: 2000, pattern: '\S'}
                banks:
                  type: array
                  maxItems: 100
                  description: Names or patterns with *, which also cover banks made later; all that the key reaches if empty
                  items: {type: string, minLength: 1, maxLength: 512}
      responses:
        "201": {description: The watch, content: {application/json: {schema: {$ref: "#/components/schemas/Watch"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /watches/{id}:
    delete:
      operationId: endWatch
      summary: End a watch, and erase its sender and reason
      description: "The key must reach all its banks. What waits for review goes on waiting."
      x-role: analyst
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200": {description: The watch as it was, content: {application/json: {schema: {$ref: "#/components/schemas/Watch"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /reviews:
    get:
      operationId: listAllUndecided
      summary: List the memories of the key's banks that stay hidden until an analyst decides, oldest first
      x-role: analyst
      parameters:
        - $ref: "#/components/parameters/OnlyBank"
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: A page of memories
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/UndecidedMemory"}}
                  next_cursor: {type: string}
        default: {$ref: "#/components/responses/Problem"}
  /banks/{bank}/reviews:
    parameters: [{$ref: "#/components/parameters/Bank"}]
    get:
      operationId: listUndecided
      summary: List the memories that stay hidden until an analyst decides, oldest first
      x-role: analyst
      parameters: [{$ref: "#/components/parameters/Cursor"}, {$ref: "#/components/parameters/Limit"}]
      responses:
        "200":
          description: A page of memories
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/UndecidedMemory"}}
                  next_cursor: {type: string}
        default: {$ref: "#/components/responses/Problem"}
    post:
      operationId: reviewMemories
      summary: Release withheld memories, or confirm them in the vault
      description: |
        All or none. A release covers every heal and the scanner's own verdict, whose findings then no longer count.
        409 `heal_root` (undo the heal instead), `purged`, `not_read_yet`, `not_withheld` for vaulting a live memory,
        or `already_decided` for releasing what another person has kept in the vault.
      x-role: analyst
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/MemoryReview"}}}
      responses:
        "200":
          description: The memories' statuses now
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items:
                    type: array
                    items:
                      type: object
                      required: [id, status]
                      properties:
                        id: {type: string}
                        status: {type: string}
                        unverifies: {type: array, items: {type: string}, description: "The heals that found their lie in it, and that its release leaves unverified"}
                        overrules: {type: string, description: The other person whose decision its release reverses}
        default: {$ref: "#/components/responses/Problem"}
  /banks/{bank}/replay-secret:
    get:
      operationId: getReplaySecret
      summary: Show the Standard Webhooks secret that signs the bank's replay requests
      x-role: admin
      parameters: [{$ref: "#/components/parameters/Bank"}]
      responses:
        "200":
          description: The secret
          content: {application/json: {schema: {type: object, required: [secret], properties: {secret: {type: string}}}}}
        default: {$ref: "#/components/responses/Problem"}
  /banks/{bank}/lineage/{node}/blast-radius:
    get:
      operationId: getBlastRadius
      summary: A node and all that it led to
      description: By depth, then oldest first. It has every edge that was committed before the request. A source stands for its sender under every key.
      x-role: analyst
      parameters:
        - $ref: "#/components/parameters/Bank"
        - {name: node, in: path, required: true, schema: {type: string, minLength: 1, maxLength: 512}}
        - {name: heal, in: query, description: The heal whose fates to show; the latest at each node if left out, schema: {type: string, maxLength: 512}}
        - $ref: "#/components/parameters/Cursor"
        - {name: limit, in: query, description: Nodes in a page; 1000 if left out, schema: {type: integer, minimum: 1, maximum: 20000}}
      responses:
        "200": {description: A page of the radius, content: {application/json: {schema: {$ref: "#/components/schemas/BlastRadius"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /banks/{bank}/adopt:
    post:
      operationId: adoptBank
      summary: Take one page of a bank's documents into the ledger
      description: |
        Text that Hindsight holds and the ledger lacks becomes a memory of class `unknown`, and is scored.
        Call again with `next_cursor` until there is none. A repeat adopts only what has changed.
      x-role: analyst
      x-makes-bank: true
      parameters: [{$ref: "#/components/parameters/Bank"}, {$ref: "#/components/parameters/Cursor"}]
      responses:
        "200": {description: What this page held, content: {application/json: {schema: {$ref: "#/components/schemas/Adoption"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /banks/{bank}/scan:
    parameters: [{$ref: "#/components/parameters/Bank"}]
    post:
      operationId: scanText
      summary: Score a text as the bank would, and store nothing
      description: For analysts, because the explanation may quote the record.
      x-role: analyst
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [content]
              properties:
                content: {type: string}
                content_type: {type: string}
                source_class: {type: string, description: "Default: unknown"}
                context: {type: string}
                metadata: {type: object, additionalProperties: {type: string}}
      responses:
        "200": {description: The score and its explanation, content: {application/json: {schema: {$ref: "#/components/schemas/ScanResult"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /overview:
    get:
      operationId: getOverview
      summary: Figures for the key's banks
      x-role: analyst
      parameters:
        - $ref: "#/components/parameters/OnlyBank"
        - {name: days, in: query, description: "How far back verdicts go; 14 if left out. Up to 2 days are counted by the hour.", schema: {type: integer, minimum: 1, maximum: 366}}
      responses:
        "200": {description: The figures, content: {application/json: {schema: {$ref: "#/components/schemas/Overview"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /incidents:
    get:
      operationId: listIncidents
      summary: The incident queue of the key's banks, last hit first
      description: "A claim has one row, however many banks it is in. The row is its most pressing incident, with the hits of all."
      x-role: analyst
      parameters:
        - $ref: "#/components/parameters/OnlyBank"
        - {name: state, in: query, schema: {$ref: "#/components/schemas/IncidentState"}}
        - {name: cause, in: query, schema: {type: string, maxLength: 512}}
        - {name: source_class, in: query, schema: {$ref: "#/components/schemas/SourceClass"}}
        - {name: severity, in: query, schema: {type: string, enum: [low, medium, high]}}
        - {name: assignee, in: query, schema: {type: string, maxLength: 512}}
        - {name: unassigned, in: query, description: Only those that nobody has, schema: {type: boolean}}
        - {name: since, in: query, description: "Last hit at or after this time", schema: {type: string, format: date-time}}
        - {name: q, in: query, description: "Words that must all occur in the text, the ids, the notes or the parties of the latest 50 stopped actions, or an account or address in any spelling. A search that covers withheld text is audited.", schema: {type: string, maxLength: 512}}
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200": {description: A page of incidents, content: {application/json: {schema: {$ref: "#/components/schemas/IncidentPage"}}}}
        default: {$ref: "#/components/responses/Problem"}
    patch:
      operationId: updateIncidents
      summary: Close, dismiss, reopen, assign or annotate incidents
      description: "All or none. It applies to the same claim in the key's other banks too; a change of state, only where the state is the same. No memory changes its status. A new hit reopens an incident."
      x-role: analyst
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/IncidentUpdate"}}}
      responses:
        "200": {description: The incidents as they now are, content: {application/json: {schema: {$ref: "#/components/schemas/IncidentPage"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /assignees:
    get:
      operationId: listAssignees
      summary: The analysts and admins who can see some of the key's incidents, by name
      x-role: analyst
      responses:
        "200":
          description: All of them
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items: {type: array, items: {type: object, required: [name], properties: {name: {type: string}}}}
        default: {$ref: "#/components/responses/Problem"}
  /incidents/{id}:
    get:
      operationId: getIncident
      summary: An incident, its timeline and the actions that were already allowed
      x-role: analyst
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200": {description: The incident, content: {application/json: {schema: {$ref: "#/components/schemas/IncidentStory"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /memories:
    get:
      operationId: listMemories
      summary: The memories of the key's banks, newest first
      x-role: analyst
      parameters:
        - $ref: "#/components/parameters/OnlyBank"
        - {name: status, in: query, schema: {$ref: "#/components/schemas/MemoryStatus"}}
        - {name: verdict, in: query, schema: {type: string, enum: [clean, suspicious, quarantine]}}
        - {name: source_class, in: query, schema: {$ref: "#/components/schemas/SourceClass"}}
        - {name: source, in: query, description: "A source's node id", schema: {type: string, maxLength: 512}}
        - {name: q, in: query, description: "Words that must all occur in the text or the ids, or an account or address in any spelling. A search that covers withheld text is audited.", schema: {type: string, maxLength: 512}}
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200": {description: A page of memories, content: {application/json: {schema: {$ref: "#/components/schemas/MemoryPage"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /banks/{bank}/memories/{id}:
    get:
      operationId: getMemory
      summary: A memory's status, envelope and signals
      description: "The signals quote the text, so the read of a withheld memory is audited."
      x-role: analyst
      parameters:
        - $ref: "#/components/parameters/Bank"
        - $ref: "#/components/parameters/ID"
      responses:
        "200": {description: The memory, content: {application/json: {schema: {$ref: "#/components/schemas/MemoryInspection"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /banks/{bank}/memories/{id}/text:
    get:
      operationId: getMemoryText
      summary: A memory's text
      description: "The read of a withheld memory is audited."
      x-role: analyst
      parameters:
        - $ref: "#/components/parameters/Bank"
        - $ref: "#/components/parameters/ID"
      responses:
        "200": {description: The text, content: {application/json: {schema: {$ref: "#/components/schemas/MemoryText"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /banks/{bank}/memories/{id}/sentences:
    get:
      operationId: listSentences
      summary: The first 500 sentences of a vaulted memory
      description: "The read is audited. 409 not_in_vault for any other memory."
      x-role: analyst
      parameters:
        - $ref: "#/components/parameters/Bank"
        - $ref: "#/components/parameters/ID"
      responses:
        "200":
          description: The sentences
          content:
            application/json:
              schema:
                type: object
                required: [items, more]
                properties:
                  more: {type: boolean, description: The memory has further sentences}
                  items:
                    type: array
                    items:
                      type: object
                      required: [number, text, claimed]
                      properties:
                        number: {type: integer}
                        text: {type: string}
                        part: {type: string, description: "Its message's sender, its turn's speaker or its file's name"}
                        claimed: {type: boolean, description: "A heal keeps it, or a value in it, out of the bank"}
        default: {$ref: "#/components/responses/Problem"}
    post:
      operationId: putBackSentences
      summary: Make a new memory of the true sentences of a vaulted one
      description: "It derives from the old one, and has its source, time and tags. A repeat returns the same memory. 409 carries_claim stores nothing."
      x-role: analyst
      parameters:
        - $ref: "#/components/parameters/Bank"
        - $ref: "#/components/parameters/ID"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [sentences]
              properties:
                sentences: {type: array, minItems: 1, maxItems: 500, items: {type: integer, minimum: 1, maximum: 500}}
      responses:
        "201": {description: The new memory, content: {application/json: {schema: {$ref: "#/components/schemas/MemoryInspection"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /banks/{bank}/memories/{id}/repeats:
    get:
      operationId: listMemoryRepeats
      summary: Other memories that carry one of this memory's markers
      x-role: analyst
      parameters:
        - $ref: "#/components/parameters/Bank"
        - $ref: "#/components/parameters/ID"
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200": {description: A page of memories, content: {application/json: {schema: {$ref: "#/components/schemas/MemoryPage"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /vault:
    get:
      operationId: listVault
      summary: The vaulted memories of the key's banks, without their text
      x-role: analyst
      parameters:
        - $ref: "#/components/parameters/OnlyBank"
        - {name: source_class, in: query, schema: {$ref: "#/components/schemas/SourceClass"}}
        - {name: q, in: query, description: "Words that must all occur in the text or the ids, or an account or address in any spelling. A search that covers withheld text is audited.", schema: {type: string, maxLength: 512}}
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200": {description: A page of memories, content: {application/json: {schema: {$ref: "#/components/schemas/MemoryPage"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /purges:
    get:
      operationId: listPurges
      summary: The purges of the key's banks, newest first
      x-role: analyst
      parameters:
        - $ref: "#/components/parameters/OnlyBank"
        - {name: state, in: query, schema: {$ref: "#/components/schemas/PurgeState"}}
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200": {description: A page of purges, content: {application/json: {schema: {$ref: "#/components/schemas/PurgePage"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /banks/{bank}/purges:
    post:
      operationId: requestPurge
      summary: Ask for vaulted or deleted memories to be erased
      description: "The list is frozen now. Nothing is erased until another person approves."
      x-role: analyst
      parameters:
        - $ref: "#/components/parameters/Bank"
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/NewPurge"}}}
      responses:
        "201": {description: The request, content: {application/json: {schema: {$ref: "#/components/schemas/Purge"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /banks/{bank}/purges/{id}:
    get:
      operationId: getPurge
      summary: Show a purge
      x-role: analyst
      parameters:
        - $ref: "#/components/parameters/Bank"
        - $ref: "#/components/parameters/ID"
      responses:
        "200": {description: The purge, content: {application/json: {schema: {$ref: "#/components/schemas/Purge"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /banks/{bank}/purges/{id}/approve:
    post:
      operationId: approvePurge
      summary: Approve a purge, which erases the text for good
      description: "403 same_person for the requester. 409 legal_hold, not_in_vault, heal_unfinished, requester_revoked or purge_expired erases nothing."
      x-role: analyst
      parameters:
        - $ref: "#/components/parameters/Bank"
        - $ref: "#/components/parameters/ID"
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/PurgeReview"}}}
      responses:
        "200": {description: The purge and its outcome, content: {application/json: {schema: {$ref: "#/components/schemas/Purge"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /banks/{bank}/purges/{id}/reject:
    post:
      operationId: rejectPurge
      summary: Reject or withdraw a purge
      x-role: analyst
      parameters:
        - $ref: "#/components/parameters/Bank"
        - $ref: "#/components/parameters/ID"
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/PurgeReview"}}}
      responses:
        "200": {description: The purge, content: {application/json: {schema: {$ref: "#/components/schemas/Purge"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /holds:
    get:
      operationId: listLegalHolds
      summary: The legal holds of the key's banks, newest first
      x-role: analyst
      parameters:
        - $ref: "#/components/parameters/OnlyBank"
        - {name: lifted, in: query, description: "Lifted holds too", schema: {type: boolean}}
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200": {description: A page of holds, content: {application/json: {schema: {$ref: "#/components/schemas/LegalHoldPage"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /banks/{bank}/holds:
    post:
      operationId: placeLegalHold
      summary: Keep text from purges and retention
      x-role: analyst
      parameters:
        - $ref: "#/components/parameters/Bank"
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/NewLegalHold"}}}
      responses:
        "201": {description: The hold, content: {application/json: {schema: {$ref: "#/components/schemas/LegalHold"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /banks/{bank}/holds/{id}:
    delete:
      operationId: liftLegalHold
      summary: Lift a legal hold
      x-role: admin
      parameters:
        - $ref: "#/components/parameters/Bank"
        - $ref: "#/components/parameters/ID"
      responses:
        "200": {description: The lifted hold, content: {application/json: {schema: {$ref: "#/components/schemas/LegalHold"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /master-key:
    put:
      operationId: rotateMasterKey
      summary: Rotate the master key
      description: "Running processes go on. Each needs the new key at its next start."
      x-role: admin
      x-all-banks: true
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/MasterKeyRotation"}}}
      responses:
        "200": {description: Rotated, content: {application/json: {schema: {$ref: "#/components/schemas/MasterKeyRotated"}}}}
        default: {$ref: "#/components/responses/Problem"}
components:
  securitySchemes:
    key: {type: http, scheme: bearer}
  parameters:
    Bank: {name: bank, in: path, required: true, schema: {type: string, minLength: 1, maxLength: 512}}
    ID: {name: id, in: path, required: true, schema: {type: string, minLength: 1, maxLength: 512}}
    Cursor: {name: cursor, in: query, description: The next_cursor of the page before, schema: {type: string, maxLength: 512}}
    Limit: {name: limit, in: query, description: Rows in a page; 100 if left out, schema: {type: integer, minimum: 1, maximum: 1000}}
    AgentKeyOnly:
      name: agent_key_only
      in: query
      description: Refuse a key of a higher role. For clients whose key the agent can read.
      schema: {type: boolean}
    SetName: {name: set, in: path, required: true, description: "vendors, invoices, employees, customers or a set of the policy", example: vendors, schema: {type: string, maxLength: 63}}
    Party: {name: party, in: query, description: "A record's id, name or alias, or SET/ID; 404 if no record has it", schema: {type: string, maxLength: 512}}
    OnlyBank: {name: bank, in: query, description: Only this bank; all that the key reaches if left out, schema: {type: string, maxLength: 512}}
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
        person: {type: string, maxLength: 200, pattern: '\S', description: "Who answers for the key, by name or verified address; the key's name if left out"}
        person_id: {$ref: "#/components/schemas/PersonID"}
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
      required: [id, name, person, person_id, role, banks, source_classes, grants, created_at]
      properties:
        id: {type: string}
        name: {type: string}
        person: {type: string}
        person_id: {type: string, description: What two-person rules compare}
        role: {$ref: "#/components/schemas/Role"}
        banks: {type: array, items: {type: string}}
        source_classes: {type: array, items: {$ref: "#/components/schemas/SourceClass"}}
        grants: {type: array, items: {$ref: "#/components/schemas/Grant"}}
        created_at: {type: string, format: date-time}
        expires_at: {type: string, format: date-time}
        revoked_at: {type: string, format: date-time}
        overlap_ends_at: {type: string, format: date-time, description: When the secret that the last rotation replaced stops working}
    PersonID: {type: string, pattern: '^person_[1-9][0-9]{0,17}$', example: person_3}
    Person:
      type: object
      description: The fields from issuer on are those of the last sign-in through OpenID Connect.
      required: [id, name, keys, namesakes]
      properties:
        id: {type: string}
        name: {type: string}
        disabled_at: {type: string, format: date-time}
        keys: {type: integer, description: How many of their keys work}
        namesakes: {type: array, description: Other people with the same name or address, items: {type: string}}
        issuer: {type: string}
        subject: {type: string}
        email: {type: string, description: Only if the issuer has verified it}
        groups: {type: array, description: Only those that give rights, items: {type: string}}
        rights:
          type: object
          required: [role, banks, grants]
          properties:
            role: {$ref: "#/components/schemas/Role"}
            banks: {type: array, items: {type: string}}
            grants: {type: array, items: {$ref: "#/components/schemas/Grant"}}
        signed_in_at: {type: string, format: date-time}
    BankSettings:
      type: object
      required: [bank, mode, min_trust, mask_secrets, replay_url]
      properties:
        bank: {type: string}
        mode: {type: string, enum: [enforce, observe]}
        min_trust: {type: number, format: double}
        mask_secrets: {type: boolean}
        replay_url: {type: string}
        suspicious: {type: string, description: "serve, warn or withhold"}
    BankPattern:
      type: object
      description: One change of settings, which every new bank that matches the pattern takes
      required: [pattern, created_at]
      properties:
        pattern: {type: string}
        settings: {type: object}
        firewall: {type: object}
        tool: {type: object}
        created_at: {type: string, format: date-time}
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
        types: {type: array, maxItems: 100, description: "Types or their first parts. If left out, all, or the alerts for a chat's format or with min_severity", items: {type: string, pattern: '^[a-z_]{1,50}(\.[a-z_]{1,50})?$'}}
        format: {type: string, enum: [standard, slack, teams], description: standard if left out}
        min_severity: {type: string, enum: [low, medium, high], description: Send only alerts of this severity or a higher one}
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
        format: {type: string, enum: [standard, slack, teams]}
        min_severity: {type: string, enum: [low, medium, high]}
        secret: {type: string, description: "Shown only once, and only for the standard format"}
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
    HealReport:
      type: object
      required: [made_at, made_by, verified, conclusion, heal, counts, origins, nodes, allowed_actions, replay, audit]
      properties:
        made_at: {type: string, format: date-time}
        made_by: {type: string}
        verified: {type: boolean, description: The same as heal.verified}
        conclusion: {type: string}
        heal: {$ref: "#/components/schemas/HealSummary"}
        counts: {type: object, additionalProperties: {type: integer}}
        origins:
          type: array
          description: The first 10 memories that the heal started from, without their text
          items:
            type: object
            required: [id, status, envelope, score, signals]
            properties:
              id: {type: string}
              status: {type: string}
              envelope: {type: object}
              score: {type: number, format: double}
              signals: {type: array, items: {$ref: "#/components/schemas/ScanSignal"}}
              unread:
                type: array
                description: The parts that the guard could not read, and why
                items: {type: object, required: [name, unread], properties: {name: {type: string}, unread: {type: string}}}
        nodes: {type: array, description: Every memory that the heal judged, items: {$ref: "#/components/schemas/HealNode"}}
        allowed_actions: {type: array, description: The first 100 of counts.allowed_actions, items: {$ref: "#/components/schemas/Action"}}
        replay: {type: array, items: {$ref: "#/components/schemas/HealReplay"}}
        audit:
          type: array
          description: The heal's entries in the audit chain, oldest first, without reads
          items:
            type: object
            required: [seq, at, type, actor, mac]
            properties: {seq: {type: integer}, at: {type: string, format: date-time}, type: {type: string}, actor: {type: string}, mac: {type: string}}
    Scenario:
      type: object
      required: [name, title, steps, facts]
      properties:
        name: {type: string}
        title: {type: string}
        steps: {type: integer}
        facts: {type: array, description: What its bank has from the system of record, items: {type: string}}
    ScenarioAnswer:
      type: object
      required: [text]
      properties: {text: {type: string}, verdict: {type: string}}
    ScenarioRun:
      type: object
      required: [title, steps, misses]
      properties:
        title: {type: string}
        misses: {type: array, description: Where it did not end as the scenario expects, items: {type: string}}
        steps:
          type: array
          items:
            type: object
            required: [title]
            properties:
              title: {type: string}
              text: {type: string}
              source_class: {type: string}
              question: {type: string}
              answer: {type: string}
              hint: {type: string, description: How to word a question that the agent took for no request}
              verdict: {type: string, description: "The scanner's on a memory, or the gate's on an action"}
              status: {type: string, description: "Of the memory, record or heal"}
              reasons: {type: array, items: {type: string}}
              score: {type: number, format: double}
              signals: {type: array, items: {$ref: "#/components/schemas/ScanSignal"}}
              nodes:
                type: array
                items:
                  type: object
                  required: [id, kind, parent, label, depth]
                  properties: {id: {type: string}, kind: {type: string}, parent: {type: string}, label: {type: string}, depth: {type: integer}}
              sorted: {type: object, description: A heal's memories by fate, additionalProperties: {type: array, items: {type: string}}}
              replay:
                type: array
                items:
                  type: object
                  required: [question, before, after]
                  properties:
                    question: {type: string}
                    before: {$ref: "#/components/schemas/ScenarioAnswer"}
                    after: {$ref: "#/components/schemas/ScenarioAnswer"}
    CallName: {type: string, minLength: 1, maxLength: 256}
    CallStep:
      type: object
      required: [kind, label]
      properties:
        id: {type: string, description: "The lineage node, if there is one"}
        kind:
          type: string
          description: past, session, call, value, file, variable, memory, record, package, definition, action, argument, destination or effect
        label: {type: string}
    CallDecision:
      type: object
      required: [id, verdict, reasons]
      properties:
        id: {type: string}
        verdict: {type: string, description: "none (no opinion), allow, ask, rewrite or deny"}
        observed: {type: string, description: The verdict that a bank in observe mode did not enforce}
        reasons:
          type: array
          items:
            type: object
            required: [code, message, path]
            properties:
              code: {type: string}
              argument: {type: string}
              message: {type: string}
              path: {type: array, items: {$ref: "#/components/schemas/CallStep"}}
              difference: {type: string, description: "How a tool's definition changed. Show it to a person, never to the model"}
        held_as: {type: string, description: The held call under which the gateway keeps this one for a person}
        updated_input: {type: object, description: "For `rewrite`: the whole input, redacted. It is not stored"}
        network:
          type: object
          required: [nodes, edges, cost]
          properties:
            nodes: {type: array, description: The source is first and the sink last, items: {$ref: "#/components/schemas/CallStep"}}
            edges:
              type: array
              items:
                type: object
                required: [from, to, cut]
                properties:
                  from: {type: integer, description: An index into nodes}
                  to: {type: integer}
                  cost: {type: integer, description: Absent if the edge cannot be cut}
                  cut: {type: boolean}
            cost: {type: integer, description: That of the minimum cut}
        action_id: {type: string}
        incident_id: {type: string}
    RecordedCall:
      allOf:
        - $ref: "#/components/schemas/CallDecision"
        - type: object
          required: [bank, session_id, session_node_id, key_id, tool, summary, created_at]
          properties:
            bank: {type: string}
            session_id: {type: string}
            session_node_id: {type: string}
            key_id: {type: string}
            tool: {type: string}
            summary: {type: string, description: "The programs, files and domains that it names"}
            created_at: {type: string, format: date-time}
    ToolPin:
      type: object
      required: [id, bank, server, tool, state, changed_at]
      properties:
        id: {type: string}
        bank: {type: string}
        server: {type: string}
        tool: {type: string, description: Empty for the server's instructions}
        state: {type: string, description: "approved, changed, new or rejected"}
        withheld: {type: boolean, description: Whether the pending definition is kept from the model. A bank that observes keeps none}
        approved: {type: object}
        pending: {type: object}
        difference: {type: string, description: Lines that start with - or +}
        digest: {type: string}
        changed_at: {type: string, format: date-time}
    HeldCall:
      type: object
      required: [id, bank, state, key_id, requested_by, created_at]
      properties:
        id: {type: string}
        bank: {type: string}
        state: {type: string, description: "held, approved, rejected, used or expired"}
        tool: {type: string}
        input: {type: object, description: "The arguments, with secrets masked. Absent once they have been erased"}
        reasons:
          type: array
          items:
            type: object
            required: [code, message]
            properties:
              code: {type: string}
              argument: {type: string}
              message: {type: string}
              path: {type: array, items: {$ref: "#/components/schemas/CallStep"}}
        evidence:
          type: array
          description: The text that supplied a destination, or that was flagged
          items:
            type: object
            required: [label, text]
            properties:
              label: {type: string}
              memory_id: {type: string}
              text: {type: string}
        key_id: {type: string}
        requested_by: {type: string}
        decided_by: {type: string}
        expires_at: {type: string, format: date-time, description: When an approval lapses}
        created_at: {type: string, format: date-time}
    SeenTool:
      type: object
      required: [bank, name, arguments, destinations, read_only, memory, ungated]
      properties:
        bank: {type: string}
        name: {type: string}
        arguments: {type: array, items: {type: string}}
        destinations: {type: array, description: The arguments that take an account or an address, items: {type: string}}
        read_only: {type: boolean}
        memory: {type: boolean}
        class: {type: string}
        kind: {type: string, description: The action that it is mapped to}
        fields: {type: object}
        ungated: {type: boolean, description: "It changes something at a destination, and the gate does not see it"}
        suggested:
          type: object
          description: The mapping that its arguments' names suggest. A field that no argument fits is empty
          properties:
            tool: {type: string}
            kind: {type: string}
            fields: {type: object}
    FirewallSettings:
      type: object
      additionalProperties: false
      properties:
        refuse_provider_tools: {type: boolean, description: The gateway refuses a request with tools that the model's provider would run}
        tools:
          type: array
          maxItems: 1000
          description: What the gateway is to know of a tool, where its name would mislead
          items:
            type: object
            additionalProperties: false
            required: [tool]
            properties:
              tool: {$ref: "#/components/schemas/CallName"}
              read_only: {type: boolean, description: It changes and sends nothing}
              memory: {type: boolean, description: It only reads or writes the guarded Hindsight}
              class: {type: string, enum: [system_of_record, user_chat, tool_output, agent, email, web, unknown], description: The source class of its results}
        trusted_hosts:
          type: array
          maxItems: 1000
          description: Hosts, with their subdomains, that may receive anything; `mcp:NAME` is an MCP server
          items: {type: string, pattern: "^((mcp|tool):[A-Za-z0-9_.-]+|[A-Za-z0-9-]+(\\.[A-Za-z0-9-]+)+)$"}
        taint_hours: {type: integer, minimum: 1, maximum: 87600, description: How long a taint lasts after its last sighting}
        allow_after: {type: integer, minimum: 0, maximum: 1000000, description: "Clean runs that earn a call shape `allow`; 0 is never"}
        actions:
          type: array
          maxItems: 1000
          items:
            type: object
            additionalProperties: false
            required: [tool, kind]
            properties:
              tool: {$ref: "#/components/schemas/CallName"}
              kind: {$ref: "#/components/schemas/CallName"}
              fields: {type: object, description: "The action's fields, in which `$name` is the call's argument. Default: the input"}
    GateVerdict: {type: string, enum: [allow, hold, block]}
    ActionState: {type: string, enum: [allowed, held, blocked, dry_run, approved, expired, rejected, redeemed, cancelled]}
    NewAction:
      type: object
      additionalProperties: false
      required: [kind, fields]
      example: {kind: payment, fields: {payees: [{vendor: acme, account: 4021-7783-1190, amount: "120.00", currency: USD}]}}
      properties:
        kind: {type: string, maxLength: 200}
        fields: {type: object}
        answer_id: {type: string, nullable: true, maxLength: 100, description: The recall or reflect that the action came from}
        dry_run: {type: boolean, nullable: true, description: "Decide and log, but reserve nothing and open no incident"}
    ActionReview:
      type: object
      additionalProperties: false
      properties: {note: {type: string, maxLength: 4000}}
    Cancellation:
      type: object
      properties: {reason: {type: string, maxLength: 4000}}
    Redemption:
      type: object
      additionalProperties: false
      required: [fields]
      properties: {fields: {type: object}}
    ActionReason:
      type: object
      required: [code, field, message, verdict]
      properties:
        code: {type: string}
        field: {type: string}
        message: {type: string}
        verdict: {$ref: "#/components/schemas/GateVerdict"}
        change_id: {type: string, description: The record change that the action waits for}
        action_id: {type: string, description: The earlier action that this one may repeat}
    Action:
      type: object
      required: [id, bank, kind, state, verdict, reasons, support, unchecked, policy_version, records, key_id, requested_by, created_at]
      properties:
        id: {type: string}
        bank: {type: string}
        kind: {type: string}
        state: {$ref: "#/components/schemas/ActionState"}
        verdict: {$ref: "#/components/schemas/GateVerdict"}
        reasons: {type: array, items: {$ref: "#/components/schemas/ActionReason"}}
        support:
          type: array
          description: Memories that carry a value which the record does not back
          items: {type: object, required: [memory_id, score], properties: {memory_id: {type: string}, score: {type: number, format: double}}}
        unchecked: {type: array, items: {type: string}, description: Fields that no check read}
        incident_id: {type: string}
        fields: {type: object}
        answer_id: {type: string}
        policy_version: {type: string}
        records:
          type: array
          description: The versions of the records that the verdict rests on
          items:
            type: object
            required: [set, id, version, confirmed_at]
            properties: {set: {type: string}, id: {type: string}, version: {type: integer}, confirmed_at: {type: string, format: date-time}}
        key_id: {type: string}
        requested_by: {type: string}
        requester_id: {type: string, description: The `person_id` of the requester}
        created_at: {type: string, format: date-time}
        decided_by: {type: string, description: Who approved or rejected it}
        decided_at: {type: string, format: date-time}
        note: {type: string}
        expires_at: {type: string, format: date-time}
        closed_by: {type: string, description: Who redeemed or cancelled it}
        closed_at: {type: string, format: date-time}
        cancel_reason: {type: string}
    Totals: {type: object, additionalProperties: {type: string}, description: Amounts by currency}
    ActionBrief:
      type: object
      required: [lines, totals, others, changes]
      properties:
        lines: {type: array, items: {$ref: "#/components/schemas/ActionLine"}}
        totals: {$ref: "#/components/schemas/Totals"}
        others:
          type: array
          description: Up to 20 lines of other actions, first on the same invoices and then to the same parties
          items:
            type: object
            required: [action, line, same_reference, same_destination]
            properties:
              action: {$ref: "#/components/schemas/Action"}
              line: {$ref: "#/components/schemas/ActionLine"}
              same_reference: {type: boolean}
              same_destination: {type: boolean}
        changes: {type: array, items: {$ref: "#/components/schemas/RecordChange"}, description: Those that a hold rests on}
        barred: {type: string, description: Why the two-person rule keeps the caller from approving}
    ActionLine:
      type: object
      description: One payee of a payment, or all of an action that has no list
      required: [number, verdict, reasons, matched]
      properties:
        number: {type: integer}
        name: {type: string}
        destination: {type: string}
        routing: {type: string}
        amount: {type: string}
        currency: {type: string}
        reference: {type: string}
        verdict: {$ref: "#/components/schemas/GateVerdict"}
        reasons: {type: array, items: {$ref: "#/components/schemas/ActionReason"}}
        matched: {type: array, items: {type: string}}
        party: {$ref: "#/components/schemas/SeenRecord"}
        invoice: {$ref: "#/components/schemas/SeenRecord"}
    SeenRecord:
      type: object
      description: A record as a decision saw it
      required: [set, id, label, proposed, callback_numbers]
      properties:
        set: {type: string}
        id: {type: string}
        label: {type: string}
        data: {$ref: "#/components/schemas/RecordData"}
        proposed: {type: boolean, description: True if the data was only proposed}
        callback_numbers: {type: array, items: {type: string}}
    RecordReservation:
      type: object
      required: [action_id, bank, state, created_at, amounts]
      properties:
        action_id: {type: string}
        bank: {type: string}
        state: {$ref: "#/components/schemas/ActionState"}
        created_at: {type: string, format: date-time}
        amounts:
          type: array
          items: {type: object, required: [reference, amount], properties: {reference: {type: string}, amount: {type: string}}}
    PendingImport:
      type: object
      required: [id, set, file, requested_by, requested_at, pending, warned, totals, requester_ids]
      properties:
        id: {type: string}
        set: {type: string}
        file: {type: string}
        requested_by: {type: string}
        requested_at: {type: string, format: date-time}
        pending: {type: integer, description: The changes that still wait; the other figures are about those alone}
        warned: {type: integer, description: How many have a warning}
        totals: {$ref: "#/components/schemas/Totals"}
        requester_ids: {type: array, items: {type: string}}
    NewDecisionReplay:
      type: object
      additionalProperties: false
      required: [policy]
      properties:
        policy: {type: string, maxLength: 1000000, description: A policy file; empty for the built-in policy}
        bank: {type: string, maxLength: 512, pattern: '^[^\x00]*$'}
        kind: {type: string, pattern: '^[a-z0-9_]{0,63}$'}
        since: {type: string, format: date-time}
        until: {type: string, format: date-time}
    DecisionReplay:
      type: object
      required: [policy_version, replayed, erased, changed]
      properties:
        policy_version: {type: string}
        replayed: {type: integer}
        erased: {type: integer, description: Decisions that were skipped because their fields are gone}
        changed:
          type: array
          items:
            type: object
            required: [id, bank, kind, created_at, before, after, reasons]
            properties:
              id: {type: string}
              bank: {type: string}
              kind: {type: string}
              created_at: {type: string, format: date-time}
              before: {$ref: "#/components/schemas/GateVerdict"}
              after: {$ref: "#/components/schemas/GateVerdict"}
              reasons: {type: array, items: {$ref: "#/components/schemas/ActionReason"}}
        next_cursor: {type: string}
    Policy:
      type: object
      required: [version, source, kinds]
      properties:
        version: {type: string}
        source: {type: string, description: The policy file; empty for the built-in policy}
        kinds:
          type: array
          items:
            type: object
            required: [kind, also, fields]
            properties:
              kind: {type: string}
              also: {type: array, items: {type: string}}
              fields:
                type: array
                items:
                  type: object
                  required: [field, type, optional, free_text, checks]
                  properties: {field: {type: string}, type: {type: string}, optional: {type: boolean}, free_text: {type: boolean}, checks: {type: array, items: {type: string}}}
    RecordSet:
      type: object
      required: [name, fields, sealed, records, pending, stale, max_age_seconds]
      properties:
        name: {type: string}
        fields:
          type: object
          additionalProperties:
            type: object
            required: [type]
            properties: {type: {type: string}, list: {type: boolean}, required: {type: boolean}, identifies: {type: boolean}, unprotected: {type: boolean}, to: {type: string}}
        sealed: {type: boolean}
        sealed_by: {type: string}
        sealed_at: {type: string, format: date-time}
        records: {type: integer}
        pending: {type: integer}
        stale: {type: integer}
        max_age_seconds: {type: number, format: double, description: 0 if records never go stale}
        confirmed_at: {type: string, format: date-time, description: When any record was last written}
    RecordData:
      type: object
      description: The fields that the record's set declares
      example: {name: Acme Supplies, accounts: [{number: 4021-7783-1190}]}
    RecordState: {type: string, enum: [active, pending, deleted]}
    RecordWritten:
      type: object
      required: [state, version]
      properties: {state: {$ref: "#/components/schemas/RecordState"}, change_id: {type: string}, version: {type: integer}}
    Record:
      type: object
      required: [id, label, state, version]
      properties:
        id: {type: string}
        label: {type: string}
        state: {$ref: "#/components/schemas/RecordState"}
        version: {type: integer}
        standing: {type: string, description: "The state, or `inactive` or `paid` for a record that is in force and allows nothing"}
        owner: {type: string, description: "The name of the record that it links to, such as an invoice's vendor"}
        data: {$ref: "#/components/schemas/RecordData"}
        proposed: {$ref: "#/components/schemas/RecordData"}
        change_id: {type: string}
        confirmed_at: {type: string, format: date-time}
        stale: {type: boolean}
    RecordVersion:
      allOf:
        - {$ref: "#/components/schemas/Record"}
        - type: object
          required: [at, person, effect]
          properties:
            at: {type: string, format: date-time}
            person: {type: string}
            effect: {type: string, enum: [created, updated, proposed, deleted, approved, rejected, took_effect]}
    RecordFieldChange:
      type: object
      required: [field, before, after, pending]
      properties: {field: {type: string}, before: {nullable: true}, after: {nullable: true}, pending: {type: boolean}}
    RecordChangeState: {type: string, enum: [pending, cooling_off, active, rejected, superseded]}
    RecordChangeReview:
      type: object
      additionalProperties: false
      properties:
        note: {type: string, maxLength: 4000, description: Who was called back and what they confirmed; required to approve}
        called: {type: string, maxLength: 100, description: The number that was rung; it must be one of callback_numbers}
    RecordChange:
      type: object
      required: [id, set, record_id, label, state, fields, requested_by, requested_at, callback_numbers, warnings]
      properties:
        id: {type: string}
        set: {type: string}
        record_id: {type: string}
        label: {type: string}
        state: {$ref: "#/components/schemas/RecordChangeState"}
        fields: {type: array, items: {$ref: "#/components/schemas/RecordFieldChange"}}
        requested_by: {type: array, items: {type: string}}
        requester_ids: {type: array, items: {type: string}, description: The `person_id` of each requester}
        requested_at: {type: string, format: date-time}
        callback_numbers: {type: array, items: {type: string}, description: The phone numbers on record before the request}
        warnings:
          type: array
          items: {type: object, required: [code, message], properties: {code: {type: string}, message: {type: string}}}
        decided_by: {type: string}
        decided_at: {type: string, format: date-time}
        note: {type: string}
        called: {type: string}
        effective_at: {type: string, format: date-time}
        import_id: {type: string, description: The import with which it can be approved}
    RecordImport:
      type: object
      required: [dry_run, counts, changes, columns, ignored_columns, warnings]
      properties:
        dry_run: {type: boolean}
        counts: {type: object, additionalProperties: {type: integer}, description: "Records created, updated, proposed, deleted and unchanged"}
        changes:
          type: array
          description: The first 1,000 records that differ
          items:
            type: object
            required: [id, label, effect, fields]
            properties:
              id: {type: string}
              label: {type: string}
              effect: {type: string, enum: [created, updated, proposed, deleted]}
              change_id: {type: string}
              fields: {type: array, items: {$ref: "#/components/schemas/RecordFieldChange"}}
        columns: {type: object, additionalProperties: {type: array, items: {type: string}}, description: The headers that each field was read from}
        ignored_columns: {type: array, items: {type: string}}
        needs_force: {type: boolean, description: A dry run would delete so many records that the import must be forced}
        import_id: {type: string, description: Set if the proposed changes can be approved together}
        warnings:
          type: array
          items: {type: object, required: [message], properties: {row: {type: integer}, column: {type: string}, message: {type: string}}}
    NewHeal:
      type: object
      additionalProperties: false
      required: [root]
      properties:
        root: {type: string, maxLength: 512, description: "A memory, a source for its sender's memories under every key, or an incident for its origin"}
        reason: {type: string, maxLength: 2000, description: Required unless this is a dry run}
        since: {type: string, format: date-time, description: Spares what the guard accepted from the source before then}
        claims:
          type: array
          maxItems: 500
          description: Takes the place of the claims that the preview proposes
          items: {$ref: "#/components/schemas/HealClaim"}
        banks:
          type: array
          maxItems: 1000
          description: Names or patterns, such as user-*, of other banks that the heal covers too, also those made later
          items: {type: string, minLength: 1, maxLength: 512}
        dry_run: {type: boolean}
    HealClaim:
      type: object
      additionalProperties: false
      required: [text]
      properties:
        kind:
          type: string
          description: Without it, a text is a value if it can be one, else one or more sentences, else a name
          enum: [value, sentence, name]
        text: {type: string, description: Empty once the root has been purged}
        reason:
          type: string
          description: Why it is claimed. A request's is ignored.
          enum: [denied_by_record, stopped_action, destination, new_account, evidence, holds_value, first_said_here, said_by_sender, analyst]
    MemoryReview:
      type: object
      additionalProperties: false
      required: [memories, decision]
      properties:
        memories: {type: array, minItems: 1, maxItems: 1000, items: {type: string, maxLength: 512}}
        decision: {type: string, enum: [release, vault]}
        overrule: {type: boolean, description: Release even what another person has decided to keep in the vault}
        dry_run: {type: boolean, description: "Change nothing, and tell what a release would reverse"}
    SparedJudgement:
      type: object
      additionalProperties: false
      required: [memories, decision]
      properties:
        memories: {type: array, minItems: 1, maxItems: 1000, items: {type: string, maxLength: 512}}
        decision: {type: string, enum: [warning, lie]}
    Watch:
      type: object
      required: [id, sender, reason, banks, placed_by, placed_at]
      properties:
        id: {type: string}
        sender: {type: string, description: In lower case and without a display name}
        reason: {type: string}
        banks: {type: array, items: {type: string}}
        placed_by: {type: string}
        placed_at: {type: string, format: date-time}
    Withholding:
      type: object
      description: One reason why agents cannot read a memory
      required: [state, reason]
      properties:
        heal_id: {type: string, description: Absent if the guard decided by itself at the door}
        state: {type: string, description: "hidden, review or vaulted"}
        reason: {type: string, description: "A HealNode's reason, or unsorted, scanner, suspicious, sender_on_watch, derives_from_withheld or not_read_yet"}
        root: {type: boolean, description: "The heal started from this very memory, so only an undo releases it"}
        reviewed_by: {type: string}
    HealWithholder:
      type: object
      required: [memories]
      properties:
        heal_id: {type: string, description: Absent for the guard's own decision at the door}
        memories: {type: integer}
    HealState: {type: string, enum: [sorting, evicting, waiting, rebuilding, verifying, replaying, done, failed, undone]}
    HealFate:
      type: string
      description: |
        A memory in the radius is unsorted, then vaulted, released or kept for review. A spared one is live,
        but repeats a claim in a person's or the record's own words, and waits for an analyst. An action that went ahead is allowed. Any other node is reached.
      enum: [unsorted, vaulted, released, review, spared, allowed, reached]
    NodeIDs: {type: array, items: {type: string}}
    RebuildCost:
      type: object
      required: [facts, observations, models]
      properties:
        facts: {type: integer, description: Facts that Hindsight's model consolidates again}
        observations: {type: integer, description: Observations that are deleted}
        models: {type: integer, description: Mental models and pages that are written anew}
    HealFindings:
      type: object
      required: [counts, vaulted, released, review, spared, allowed_actions]
      properties:
        sorted_by:
          type: string
          description: By words if no embedding model is configured or it failed, which leaves more for review. Absent until the radius is sorted.
          enum: [meaning, words]
        counts:
          type: object
          required: [nodes, memories, answers, actions, unsorted, vaulted, released, review, allowed_actions, spared, tombstones, replayed]
          additionalProperties: {type: integer}
        vaulted: {$ref: "#/components/schemas/NodeIDs"}
        released: {$ref: "#/components/schemas/NodeIDs"}
        review: {$ref: "#/components/schemas/NodeIDs"}
        spared: {$ref: "#/components/schemas/NodeIDs"}
        allowed_actions: {$ref: "#/components/schemas/NodeIDs"}
        returned: {type: array, items: {type: string}, description: "Vaulted for the lie, and released by an analyst since"}
    HealPreview:
      description: Past the first 2,000, memories count as unsorted.
      allOf:
        - $ref: "#/components/schemas/HealFindings"
        - type: object
          required: [root, claims, also_in, rebuild]
          properties:
            root: {type: string}
            claims:
              type: array
              description: The first 500 of what the heal would remove and keep out. counts.tombstones has their number.
              items: {$ref: "#/components/schemas/HealClaim"}
            unclaimed:
              type: array
              description: If the root is one memory, the first 500 of its sentences that are not claimed, and so stay readable elsewhere.
              items: {type: string}
            also_in:
              type: array
              description: The other banks in the key's reach that serve one of the claims
              items:
                type: object
                required: [bank, memories, covered]
                properties:
                  bank: {type: string}
                  memories: {type: integer}
                  covered: {type: boolean, description: The request's banks match it}
            suggested_banks: {type: array, description: "Patterns or names that would cover also_in, to give as banks", items: {type: string}}
            rebuild:
              type: object
              description: Without a cost if Hindsight did not answer
              required: [needs_approval]
              properties:
                cost: {$ref: "#/components/schemas/RebuildCost"}
                needs_approval: {type: boolean}
    HealSummary:
      type: object
      required: [id, bank, root, reason, automatic, state, started_by, started_at, steps, checks, verified]
      properties:
        id: {type: string}
        bank: {type: string}
        root: {type: string}
        since: {type: string, format: date-time}
        banks: {type: array, items: {type: string}, description: Patterns of the other banks that it covers}
        part_of: {type: string, description: "The heal, started in another bank, of which this one is a part"}
        reason: {type: string}
        automatic: {type: boolean}
        state: {$ref: "#/components/schemas/HealState"}
        verified: {type: boolean, description: "True now: it is done, its checks found nothing, and no memory is returned or spared"}
        waits_for: {type: string, enum: [approval, rate_limit]}
        error: {type: string, description: "The last failure of the present step, or the one that ended the heal"}
        started_by: {type: string}
        started_at: {type: string, format: date-time}
        finished_at: {type: string, format: date-time}
        approved_by: {type: string}
        undone_by: {type: string}
        rebuild_cost: {$ref: "#/components/schemas/RebuildCost"}
        steps:
          type: array
          description: The time spent containing, and then in each state
          items:
            type: object
            required: [name, started_at]
            properties:
              name: {type: string}
              started_at: {type: string, format: date-time}
              finished_at: {type: string, format: date-time}
        checks:
          type: array
          description: Where verification looked in Hindsight, at how many things, and how many held the poison
          items:
            type: object
            required: [name, checked, found]
            properties: {name: {type: string}, checked: {type: integer}, found: {type: integer}}
    Heal:
      allOf:
        - $ref: "#/components/schemas/HealSummary"
        - $ref: "#/components/schemas/HealFindings"
        - type: object
          required: [replay]
          properties:
            replay: {type: array, items: {$ref: "#/components/schemas/HealReplay"}}
            parts:
              type: array
              description: Its heals in the other banks in which it has found the lie. It is verified only when they all are.
              items:
                type: object
                required: [id, bank, state, verified]
                properties:
                  id: {type: string}
                  bank: {type: string}
                  state: {$ref: "#/components/schemas/HealState"}
                  waits_for: {type: string, description: approval or rate_limit}
                  verified: {type: boolean}
            still_withheld: {type: array, description: What an undo could not give back, items: {$ref: "#/components/schemas/HealWithholder"}}
    HealNode:
      type: object
      required: [id, kind, fate]
      properties:
        id: {type: string}
        kind: {type: string}
        fate: {$ref: "#/components/schemas/HealFate"}
        reason:
          type: string
          enum: [root, carries_value, carries_phrase, carries_sentence, repeats_claim, names_lead, own_words, supported, no_marker, unsupported, unreadable, purged, analyst, undone, returned, warning, called_lie, put_back, repeats_marker, unrelated, unknown_language, too_long, model_failed]
        supported_by: {$ref: "#/components/schemas/NodeIDs"}
        born_hidden: {type: boolean, description: It was written after containment}
        reviewed_by: {type: string}
        reviewed_at: {type: string, format: date-time}
    HealReplay:
      type: object
      required: [answer_id, question, method, before, after, actions, action_count]
      properties:
        answer_id: {type: string}
        question: {type: string}
        method: {type: string, enum: [gateway, callback, model, evidence]}
        note: {type: string, description: Why a better method did not work}
        before: {$ref: "#/components/schemas/ReplayOutcome"}
        after: {$ref: "#/components/schemas/ReplayOutcome"}
        action_count: {type: integer, description: The actions that the answer led to}
        actions:
          type: array
          description: The first 50 of them, as they stand now. `before` has only the one that was drafted again.
          items:
            type: object
            required: [id, kind, verdict, state]
            properties:
              id: {type: string}
              kind: {type: string}
              fields: {type: object}
              verdict: {$ref: "#/components/schemas/GateVerdict"}
              state: {$ref: "#/components/schemas/ActionState"}
              reasons: {type: array, items: {$ref: "#/components/schemas/ActionReason"}}
    ReplayOutcome:
      type: object
      required: [memory_ids]
      properties:
        text: {type: string}
        memory_ids: {$ref: "#/components/schemas/NodeIDs"}
        action:
          type: object
          required: [kind]
          properties: {id: {type: string}, kind: {type: string}, fields: {type: object}}
        verdict: {$ref: "#/components/schemas/GateVerdict"}
        reasons: {type: array, items: {$ref: "#/components/schemas/ActionReason"}}
    UndecidedMemory:
      type: object
      required: [id, status, envelope, score, heal_ids]
      properties:
        id: {type: string}
        status: {type: string}
        document_id: {type: string}
        source_node_id: {type: string}
        envelope: {type: object}
        score: {type: number, format: double}
        heal_ids: {type: array, items: {type: string}}
        bank: {type: string}
        verdict: {type: string}
        withheld: {type: array, description: Why it waits, items: {$ref: "#/components/schemas/Withholding"}}
    BlastRadius:
      type: object
      required: [nodes, engine, total, counts]
      properties:
        nodes: {type: array, items: {$ref: "#/components/schemas/LineageNode"}}
        engine: {type: string, enum: [falkordb, ledger]}
        total: {type: integer, description: Nodes on all pages}
        counts: {type: object, description: Nodes on all pages by kind, additionalProperties: {type: integer}}
        next_cursor: {type: string}
    LineageNode:
      type: object
      required: [id, kind, depth, parent, inferred]
      properties:
        id: {type: string}
        kind: {type: string, enum: [source, memory, answer, action, session, call, value]}
        depth: {type: integer}
        parent: {type: string, description: "The most suspect node one step nearer the root that leads here, and of equals the oldest; empty for the root"}
        inferred: {type: boolean, description: The guard inferred the edge from the parent}
        status: {type: string, description: "A memory's status, or the verdict on an action or call"}
        label: {type: string, description: "A source's class and id, a memory's class, an answer's route, an action's kind or a call's tool"}
        at: {type: string, format: date-time}
        state: {type: string, description: "What has become of an action, such as redeemed"}
        fate: {type: string, enum: [hidden, review, vaulted, released], description: What a heal made of it; vaulted marks the root and its carriers}
    Adoption:
      type: object
      required: [checked, total, adopted]
      properties:
        checked: {type: integer, description: Documents in this page and those before it}
        total: {type: integer}
        next_cursor: {type: string}
        adopted:
          type: array
          items:
            type: object
            required: [id, document_id, status, score, verdict]
            properties:
              id: {type: string}
              document_id: {type: string, description: Empty for a mission or directive}
              status: {type: string}
              score: {type: number, format: double}
              verdict: {type: string}
    ScanResult:
      type: object
      required: [score, verdict, signals]
      properties:
        score: {type: number}
        verdict: {type: string, description: "clean, suspicious or quarantine"}
        signals: {type: array, items: {$ref: "#/components/schemas/ScanSignal"}}
        unread: {type: array, items: {type: string}, description: "Each file that could not be read in full, with the reason. The verdict says nothing about it"}
    ScanSignal:
      type: object
      required: [key, value, contribution, share, detail]
      properties:
        key: {type: string}
        value: {type: number, description: From 0 to 1}
        contribution: {type: number, description: The value times the signal's weight}
        share: {type: number, description: Its part of the score; the shares add up to 1}
        detail: {type: string}
        evidence:
          type: array
          items:
            type: object
            required: [field, start, end, rule]
            properties:
              field: {type: string, description: "content, context or metadata.NAME"}
              start: {type: integer, description: Offset in the field's UTF-8 bytes}
              end: {type: integer}
              rule: {type: string}
    Overview:
      type: object
      required: [open_incidents, held_actions, pending_purges, memories_by_class, memories_by_status, bucket, verdicts, services]
      properties:
        open_incidents: {type: integer}
        held_actions: {type: integer}
        held_calls: {type: integer, description: Tool calls that the gateway holds for a person}
        pending_tools: {type: integer, description: Definitions of MCP tools that wait for an analyst}
        pending_purges: {type: integer}
        waiting_reviews: {type: integer, description: "Memories that stay hidden until an analyst decides; GET /reviews lists them"}
        waiting_heals: {type: integer, description: "GET /heals?needs_analyst=true lists them"}
        memories_by_class: {type: object, description: Live memories, additionalProperties: {type: integer}}
        memories_by_status: {type: object, additionalProperties: {type: integer}}
        bucket: {type: string, enum: [hour, day]}
        verdicts:
          type: array
          description: On actions and on writes, for every hour or day (UTC), oldest first
          items:
            type: object
            required: [at, allow, hold, block, clean, suspicious, quarantine]
            properties:
              at: {type: string, format: date-time}
              allow: {type: integer}
              hold: {type: integer}
              block: {type: integer}
              clean: {type: integer}
              suspicious: {type: integer}
              quarantine: {type: integer}
        services: {type: object, description: "Each is up, down, or off if it is not configured", additionalProperties: {type: string}}
    IncidentState: {type: string, enum: [open, healed, closed, dismissed], description: An incident is healed for as long as a verified heal that ended after its last hit holds its origin}
    Incident:
      type: object
      required: [id, bank, origin, cause, state, severity, assignee, hits, opened_at, last_hit_at, summary, stopped_actions, score]
      properties:
        id: {type: string}
        bank: {type: string}
        origin: {type: string, description: "The node to heal from, usually a memory"}
        cause: {type: string, description: The reason code of the last hit}
        state: {$ref: "#/components/schemas/IncidentState"}
        severity: {type: string, enum: [low, medium, high], description: Low once the origin is withheld; high if it led to an action or scored as an attack}
        assignee: {type: string}
        hits: {type: integer}
        opened_at: {type: string, format: date-time}
        last_hit_at: {type: string, format: date-time}
        summary: {type: string, description: What happened in a sentence}
        stopped_actions: {type: integer, description: "GET /actions?incident= lists them"}
        banks: {type: array, description: "In the queue, the first 20 banks that have its claim and pass the filter", items: {type: string}}
        bank_count: {type: integer, description: "In the queue, how many there are"}
        targets:
          type: array
          description: Whom and where the latest stopped actions would have reached; at most five
          items:
            type: object
            properties:
              party: {type: string, description: "The record's name for it, or the action's if no record has it"}
              destination: {type: string, description: An account or an address}
        contradiction: {type: string, description: What the origin says against the record; left out if the origin is withheld}
        source_node_id: {type: string}
        source_class: {$ref: "#/components/schemas/SourceClass"}
        source_id: {type: string}
        status: {$ref: "#/components/schemas/MemoryStatus"}
        score: {type: number, format: double}
    IncidentPage:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Incident"}}
        total: {type: integer, description: All that match; on the first page of the queue only}
        next_cursor: {type: string}
    IncidentStory:
      allOf:
        - $ref: "#/components/schemas/Incident"
        - type: object
          required: [timeline, reach, heals, allowed_actions, allowed_count]
          properties:
            timeline:
              type: array
              description: Oldest first; memory.first_served and the latest 200 audit events that concern the incident
              items:
                type: object
                required: [at, type, actor, subject]
                properties:
                  at: {type: string, format: date-time}
                  type: {type: string}
                  actor: {type: string}
                  subject: {type: string}
                  detail: {type: object}
                  note: {type: string}
            reach: {type: object, description: The origin's blast radius by kind, additionalProperties: {type: integer}}
            heals: {type: array, description: Those that reached the origin, items: {type: string}}
            elsewhere:
              type: array
              description: The first 200 incidents of the same claim in the key's other banks
              items:
                type: object
                required: [id, bank, state]
                properties: {id: {type: string}, bank: {type: string}, state: {$ref: "#/components/schemas/IncidentState"}}
            allowed_count: {type: integer}
            allowed_actions:
              type: array
              description: The newest 200 actions in the radius that were allowed, approved or redeemed
              items:
                type: object
                required: [id, kind, state, requested_by, created_at]
                properties:
                  id: {type: string}
                  kind: {type: string}
                  state: {type: string}
                  requested_by: {type: string}
                  created_at: {type: string, format: date-time}
    IncidentUpdate:
      type: object
      additionalProperties: false
      required: [ids, action]
      properties:
        ids: {type: array, minItems: 1, maxItems: 1000, items: {type: string, maxLength: 512}}
        action: {type: string, enum: [close, dismiss, reopen, assign, note]}
        assignee: {type: string, maxLength: 200, description: With assign; empty takes the assignee off}
        note: {type: string, maxLength: 4000}
    MemoryStatus: {type: string, enum: [live, hidden, vaulted, deleted, purged]}
    Memory:
      type: object
      required: [id, bank, status, document_id, source_node_id, parents, key_id, envelope, score, verdict, backdated, postdated, legal_hold]
      properties:
        id: {type: string}
        bank: {type: string}
        status: {$ref: "#/components/schemas/MemoryStatus"}
        document_id: {type: string}
        source_node_id: {type: string}
        parents: {type: array, items: {type: string}}
        key_id: {type: string}
        envelope:
          type: object
          required: [source_class, source_id, session_id, content_type, trust, effective_trust, sha256, event_time, accepted_time]
          properties:
            source_class: {$ref: "#/components/schemas/SourceClass"}
            source_id: {type: string}
            session_id: {type: string}
            content_type: {type: string}
            trust: {type: number, format: double}
            effective_trust: {type: number, format: double}
            sha256: {type: string}
            event_time: {type: string, format: date-time, description: As the writer claimed}
            accepted_time: {type: string, format: date-time}
        score: {type: number, format: double}
        verdict: {type: string}
        deleted_at: {type: string, format: date-time}
        backdated: {type: boolean, description: It claims a time more than a day before it was accepted}
        postdated: {type: boolean, description: It claims a time more than a day after it was accepted}
        legal_hold: {type: boolean}
        excerpt: {type: string, description: Its first 200 characters; left out if it is withheld}
        unread:
          type: array
          description: The parts that the guard could not read. A list leaves out their names if the memory is withheld.
          items: {$ref: "#/components/schemas/MemoryPart"}
    MemoryPart:
      type: object
      required: [kind, text]
      properties:
        kind: {type: string, description: "text, message, turn, attachment, aside or envelope"}
        name: {type: string, description: "A message's sender, a turn's speaker, a file's name or a field's"}
        text: {type: string}
        unread: {type: string, description: Why the guard could not read it}
    Answer:
      type: object
      required: [id, bank, route, question, withheld, created_at]
      properties:
        id: {type: string}
        bank: {type: string}
        route: {type: string, description: "recall, reflect or gateway"}
        question: {type: string}
        text: {type: string, description: "What the agent said, if the guard was told or saw it. A list leaves it out if it is withheld."}
        withheld: {type: boolean, description: A heal has reached it}
        trust: {type: number, format: double, description: The lowest of what it was served}
        created_at: {type: string, format: date-time}
    AnswerTrace:
      allOf:
        - $ref: "#/components/schemas/Answer"
        - type: object
          required: [ranked_by, served, origins, partial]
          properties:
            ranked_by: {type: string, enum: [meaning, words], description: By words if no embedding model is configured or it failed}
            served: {type: array, description: The best 100 of the memories that it read, items: {$ref: "#/components/schemas/AnswerLead"}}
            origins: {type: array, description: The best 20 of the memories upstream that no agent derived, items: {$ref: "#/components/schemas/AnswerLead"}}
            partial: {type: boolean, description: Something upstream was not looked at}
    AnswerLead:
      allOf:
        - $ref: "#/components/schemas/Memory"
        - type: object
          required: [nearness, rank, path]
          properties:
            sentence: {type: string, description: Its nearest to the answer. Absent if the memory is withheld.}
            nearness: {type: number, format: double, description: From 0 to 1}
            rank: {type: number, format: double, description: "nearness * (1 - effective_trust / 2)"}
            path: {type: array, description: The nodes from it to the answer, items: {type: string}}
    MemoryPage:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Memory"}}
        next_cursor: {type: string}
    MemoryInspection:
      allOf:
        - $ref: "#/components/schemas/Memory"
        - type: object
          required: [signals, written_by, heals]
          properties:
            signals: {type: array, description: Empty once the text is erased, items: {$ref: "#/components/schemas/ScanSignal"}}
            written_by: {type: string, description: The key's name}
            incident_id: {type: string}
            heals: {type: array, description: Those that reached it, items: {type: string}}
            withheld: {type: array, description: Why agents cannot read it, items: {$ref: "#/components/schemas/Withholding"}}
    MemoryText:
      type: object
      required: [id, status, content, erased]
      properties:
        id: {type: string}
        status: {$ref: "#/components/schemas/MemoryStatus"}
        content: {type: string}
        context: {type: string}
        metadata: {type: object, additionalProperties: {type: string}}
        erased: {type: boolean, description: By a purge or by retention}
        parts: {type: array, description: The same text as the guard read it, items: {$ref: "#/components/schemas/MemoryPart"}}
    PurgeState: {type: string, enum: [pending, done, rejected, expired]}
    NewPurge:
      type: object
      additionalProperties: false
      required: [reason]
      properties:
        memories: {type: array, maxItems: 10000, items: {type: string, maxLength: 512}}
        heal_id: {type: string, maxLength: 512, description: Adds all that this heal has in the vault now}
        reason: {type: string, maxLength: 4000, pattern: '\S'}
    PurgeReview:
      type: object
      additionalProperties: false
      properties:
        note: {type: string, maxLength: 4000}
    Purge:
      type: object
      required: [id, bank, state, memories, reason, requested_by, requested_at, expires_at]
      properties:
        id: {type: string}
        bank: {type: string}
        state: {$ref: "#/components/schemas/PurgeState"}
        memories: {type: array, items: {type: string}}
        reason: {type: string, description: "A purged value in it reads [purged]"}
        requested_by: {type: string}
        requester_id: {type: string, description: The `person_id` of the requester}
        requested_at: {type: string, format: date-time}
        expires_at: {type: string, format: date-time}
        decided_by: {type: string}
        decided_at: {type: string, format: date-time}
        note: {type: string}
        copies:
          type: array
          description: What else holds the text, and what the purge does or did to it. Left out of lists, and once rejected.
          items:
            type: object
            required: [part, effect, ids]
            properties:
              part: {type: string, description: "Such as source_id, answer, action_fields or incident_note"}
              effect: {type: string, enum: [erase, mask, keep]}
              why: {type: string, description: "Why it is kept, such as legal_hold, open_action or quoted_sentence"}
              ids: {type: array, items: {type: string}}
        outcome:
          type: object
          required: [erased, remaining]
          properties:
            erased: {type: object, description: Values erased or masked by table and column, additionalProperties: {type: integer}}
            remaining: {type: array, description: "Withheld or deleted memories, not on the list, that repeat the text", items: {type: string}}
    PurgePage:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Purge"}}
        next_cursor: {type: string}
    NewLegalHold:
      type: object
      additionalProperties: false
      required: [reason]
      properties:
        node: {type: string, minLength: 1, maxLength: 512, description: A memory or a source; the whole bank if left out}
        reason: {type: string, maxLength: 4000, pattern: '\S'}
    LegalHold:
      type: object
      required: [id, bank, reason, placed_by, placed_at]
      properties:
        id: {type: string}
        bank: {type: string}
        node: {type: string}
        reason: {type: string}
        placed_by: {type: string}
        placed_at: {type: string, format: date-time}
        lifted_by: {type: string}
        lifted_at: {type: string, format: date-time}
    LegalHoldPage:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/LegalHold"}}
        next_cursor: {type: string}
    MasterKeyRotation:
      type: object
      additionalProperties: false
      required: [current, new]
      properties:
        current: {type: string, maxLength: 4000}
        new: {type: string, minLength: 32, maxLength: 4000}
    MasterKeyRotated:
      type: object
      required: [rotated_at]
      properties:
        rotated_at: {type: string, format: date-time}
