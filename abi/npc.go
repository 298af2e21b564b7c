package abi

//go:generate go run ./internal/generate

// DefaultSpeed is the walking speed, in metres a second, of a move that gives none.
const DefaultSpeed = 2.2

// Address names a message's readers, never the sender. The zero value is the
// sender's own squad.
type Address struct {
	Kind AddressKind
	Name string
}
