paths:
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
schemas:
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
      reason: {type: string, description: Empty if it quoted purged text}
      requested_by: {type: string}
      requested_at: {type: string, format: date-time}
      expires_at: {type: string, format: date-time}
      decided_by: {type: string}
      decided_at: {type: string, format: date-time}
      note: {type: string}
      outcome:
        type: object
        required: [erased, remaining]
        properties:
          erased: {type: object, description: Values erased by table and column, additionalProperties: {type: integer}}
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
