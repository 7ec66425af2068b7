// Package wire is the routes and types generated from openapi.yaml.
package wire

//go:generate go run github.com/oapi-codegen/oapi-codegen/v2/cmd/oapi-codegen@v2.9.0 -config codegen.yaml -o wire.gen.go ../../openapi.yaml
