// Package memoryguard embeds the definition of the guard's HTTP API.
package memoryguard

import _ "embed"

// OpenAPI is openapi.yaml, from which the service takes its routes, their
// permissions and the validation of their requests.
//
//go:embed openapi.yaml
var OpenAPI string
