paths:
  /banks/{bank}/calls:
    parameters: [{$ref: "#/components/parameters/Bank"}]
    post:
      operationId: checkCall
      summary: Judge a tool call before it runs
      description: Treat an unknown verdict as `deny`.
      x-role: agent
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
        - {name: bank, in: query, schema: {type: string}}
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
  /banks/{bank}/tools:
    parameters: [{$ref: "#/components/parameters/Bank"}]
    post:
      operationId: reviewTools
      summary: Compare all that an MCP server offers with its pins
      description: A server's first offer is pinned as it is.
      x-role: agent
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
        - {name: bank, in: query, schema: {type: string}}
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
  /banks/{bank}/firewall:
    parameters: [{$ref: "#/components/parameters/Bank"}]
    get:
      operationId: getFirewallSettings
      summary: Show a bank's firewall settings
      x-role: analyst
      responses:
        "200": {description: The settings, content: {application/json: {schema: {$ref: "#/components/schemas/FirewallSettings"}}}}
        default: {$ref: "#/components/responses/Problem"}
    put:
      operationId: putFirewallSettings
      summary: Change a bank's firewall settings
      description: A setting that is left out stays as it is.
      x-role: admin
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/FirewallSettings"}}}
      responses:
        "200": {description: The settings, content: {application/json: {schema: {$ref: "#/components/schemas/FirewallSettings"}}}}
        default: {$ref: "#/components/responses/Problem"}
parameters:
  AgentKeyOnly:
    name: agent_key_only
    in: query
    description: Refuse a key of a higher role. For clients whose key the agent can read.
    schema: {type: boolean}
schemas:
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
      state: {type: string, description: "approved, changed or new"}
      approved: {type: object}
      pending: {type: object}
      difference: {type: string, description: Lines that start with - or +}
      digest: {type: string}
      changed_at: {type: string, format: date-time}
  FirewallSettings:
    type: object
    additionalProperties: false
    properties:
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
