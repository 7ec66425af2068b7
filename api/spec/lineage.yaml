paths:
  /banks/{bank}/lineage/{node}/blast-radius:
    get:
      operationId: getBlastRadius
      summary: A node and all that it led to
      description: By depth, then oldest first. It has every edge that was committed before the request.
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
schemas:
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
      parent: {type: string, description: The oldest node one step nearer the root that leads here; empty for the root}
      inferred: {type: boolean, description: The guard inferred the edge from the parent}
      status: {type: string, description: "A memory's status, or the verdict on an action or call"}
      label: {type: string, description: "A source's class and id, a memory's class, an answer's route, an action's kind or a call's tool"}
      at: {type: string, format: date-time}
      fate: {type: string, enum: [hidden, review, vaulted, released], description: What a heal made of it; vaulted marks the root and its carriers}
