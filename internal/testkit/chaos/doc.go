// Package chaos has only tests: two guards under mixed load while their services are killed, emptied, slowed and cut
// off, and a checker of what the clients saw. docs/operations.md gives the method.
package chaos
