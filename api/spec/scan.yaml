paths:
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
schemas:
  ScanResult:
    type: object
    required: [score, verdict, signals]
    properties:
      score: {type: number}
      verdict: {type: string, description: "clean, suspicious or quarantine"}
      signals: {type: array, items: {$ref: "#/components/schemas/ScanSignal"}}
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
