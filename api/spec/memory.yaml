paths:
  /banks/{bank}/adopt:
    post:
      operationId: adoptBank
      summary: Take one page of a bank's documents into the ledger
      description: |
        Text that Hindsight holds and the ledger lacks becomes a memory of class `unknown`, and is scored.
        Call again with `next_cursor` until there is none. A repeat adopts only what has changed.
      x-role: analyst
      parameters: [{$ref: "#/components/parameters/Bank"}, {$ref: "#/components/parameters/Cursor"}]
      responses:
        "200": {description: What this page held, content: {application/json: {schema: {$ref: "#/components/schemas/Adoption"}}}}
        default: {$ref: "#/components/responses/Problem"}
schemas:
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
