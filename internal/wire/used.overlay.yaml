# Handlers and clients mostly have types of their own, so bodies are left out of the generated code, and with them
# every schema that only they refer to. To use another body's type, add its operation here.
overlay: 1.0.0
info: {title: The bodies whose types are used, version: "1"}
actions:
  - target: >-
      $.paths.*[?(@.operationId && @.operationId != 'getHealth' && @.operationId != 'rotateMasterKey'
      && @.operationId != 'listHeals' && @.operationId != 'listHealNodes' && @.operationId != 'listHealReplay'
      && @.operationId != 'getHeal' && @.operationId != 'getAction' && @.operationId != 'getMemory')].responses.*.content
    remove: true
  - target: >-
      $.paths.*[?(@.operationId && @.operationId != 'rotateMasterKey' && @.operationId != 'putAnswer'
      && @.operationId != 'placeLegalHold' && @.operationId != 'approvePurge'
      && @.operationId != 'resumeWebhook')].requestBody
    remove: true
