paths:
  /heals:
    get:
      operationId: listHeals
      summary: List the heals of the banks that the key reaches, newest first
      x-role: analyst
      parameters:
        - {name: bank, in: query, schema: {type: string, maxLength: 512}}
        - {name: state, in: query, schema: {$ref: "#/components/schemas/HealState"}}
        - {name: node, in: query, description: Only heals that reached this node, schema: {type: string, maxLength: 512}}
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
      description: Its tombstones lapse. A repeat changes nothing. 409 `purged` once its root has been purged.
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
        409 `heal_root` (undo the heal instead), `purged`, `not_read_yet`, or `not_withheld` for vaulting a live memory.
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
                    items: {type: object, required: [id, status], properties: {id: {type: string}, status: {type: string}}}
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
schemas:
  NewHeal:
    type: object
    additionalProperties: false
    required: [root]
    properties:
      root: {type: string, maxLength: 512, description: "A memory, a source for all its memories, or an incident for its origin"}
      reason: {type: string, maxLength: 2000, description: Required unless this is a dry run}
      since: {type: string, format: date-time, description: Spares what the guard accepted from the source before then}
      dry_run: {type: boolean}
  MemoryReview:
    type: object
    additionalProperties: false
    required: [memories, decision]
    properties:
      memories: {type: array, minItems: 1, maxItems: 1000, items: {type: string, maxLength: 512}}
      decision: {type: string, enum: [release, vault]}
  HealState: {type: string, enum: [sorting, evicting, waiting, rebuilding, verifying, replaying, done, failed, undone]}
  HealFate:
    type: string
    description: |
      A memory in the radius is unsorted, then vaulted, released or kept for review. A spared one is outside it and live,
      but repeats a marker. An action that went ahead is allowed. Any other node is reached.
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
      counts:
        type: object
        required: [nodes, memories, answers, actions, unsorted, vaulted, released, review, allowed_actions, spared, tombstones, replayed]
        additionalProperties: {type: integer}
      vaulted: {$ref: "#/components/schemas/NodeIDs"}
      released: {$ref: "#/components/schemas/NodeIDs"}
      review: {$ref: "#/components/schemas/NodeIDs"}
      spared: {$ref: "#/components/schemas/NodeIDs"}
      allowed_actions: {$ref: "#/components/schemas/NodeIDs"}
  HealPreview:
    description: Past the first 2,000, memories count as unsorted.
    allOf:
      - $ref: "#/components/schemas/HealFindings"
      - type: object
        required: [root, engine, rebuild]
        properties:
          root: {type: string}
          engine: {type: string, enum: [falkordb, ledger]}
          rebuild:
            type: object
            description: Without a cost if Hindsight did not answer
            required: [needs_approval]
            properties:
              cost: {$ref: "#/components/schemas/RebuildCost"}
              needs_approval: {type: boolean}
  HealSummary:
    type: object
    required: [id, bank, root, reason, automatic, engine, state, started_by, started_at, steps, checks]
    properties:
      id: {type: string}
      bank: {type: string}
      root: {type: string}
      since: {type: string, format: date-time}
      reason: {type: string}
      automatic: {type: boolean}
      engine: {type: string, enum: [falkordb, ledger]}
      state: {$ref: "#/components/schemas/HealState"}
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
        properties: {replay: {type: array, items: {$ref: "#/components/schemas/HealReplay"}}}
  HealNode:
    type: object
    required: [id, kind, fate]
    properties:
      id: {type: string}
      kind: {type: string}
      fate: {$ref: "#/components/schemas/HealFate"}
      reason:
        type: string
        enum: [root, carries_value, carries_phrase, carries_sentence, supported, no_marker, unsupported, unreadable, purged, analyst, undone, repeats_marker]
      supported_by: {$ref: "#/components/schemas/NodeIDs"}
      born_hidden: {type: boolean, description: It was written after containment}
      reviewed_by: {type: string}
      reviewed_at: {type: string, format: date-time}
  HealReplay:
    type: object
    required: [answer_id, question, method, before, after]
    properties:
      answer_id: {type: string}
      question: {type: string}
      method: {type: string, enum: [callback, model, evidence]}
      note: {type: string, description: Why a better method did not work}
      before: {$ref: "#/components/schemas/ReplayOutcome"}
      after: {$ref: "#/components/schemas/ReplayOutcome"}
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
