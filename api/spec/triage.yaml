paths:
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
      x-role: analyst
      parameters:
        - $ref: "#/components/parameters/OnlyBank"
        - {name: state, in: query, schema: {$ref: "#/components/schemas/IncidentState"}}
        - {name: cause, in: query, schema: {type: string, maxLength: 512}}
        - {name: source_class, in: query, schema: {$ref: "#/components/schemas/SourceClass"}}
        - {name: assignee, in: query, schema: {type: string, maxLength: 512}}
        - {name: since, in: query, description: "Last hit at or after this time", schema: {type: string, format: date-time}}
        - {name: q, in: query, description: "Words that must all occur in the text or the ids, or an account or address in any spelling. A search that covers withheld text is audited.", schema: {type: string, maxLength: 512}}
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200": {description: A page of incidents, content: {application/json: {schema: {$ref: "#/components/schemas/IncidentPage"}}}}
        default: {$ref: "#/components/responses/Problem"}
    patch:
      operationId: updateIncidents
      summary: Close, dismiss, reopen, assign or annotate incidents
      description: "All or none. No memory changes its status. A new hit reopens an incident."
      x-role: analyst
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/IncidentUpdate"}}}
      responses:
        "200": {description: The incidents as they now are, content: {application/json: {schema: {$ref: "#/components/schemas/IncidentPage"}}}}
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
parameters:
  OnlyBank: {name: bank, in: query, description: Only this bank; all that the key reaches if left out, schema: {type: string, maxLength: 512}}
schemas:
  Overview:
    type: object
    required: [open_incidents, held_actions, pending_purges, memories_by_class, memories_by_status, bucket, verdicts, services]
    properties:
      open_incidents: {type: integer}
      held_actions: {type: integer}
      pending_purges: {type: integer}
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
  IncidentState: {type: string, enum: [open, healed, closed, dismissed]}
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
