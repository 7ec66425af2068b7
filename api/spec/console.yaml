paths:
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
schemas:
  HealReport:
    type: object
    required: [made_at, made_by, verified, conclusion, heal, counts, origins, nodes, allowed_actions, replay, audit]
    properties:
      made_at: {type: string, format: date-time}
      made_by: {type: string}
      verified: {type: boolean, description: The heal is done and its checks found nothing}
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
