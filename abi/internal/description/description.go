// Package description is the ABI, written once: its events, operations, records and enums.
// After a change, run "go generate ./abi" to write what is mechanical in every binding.
//
// Names are spelt as in Go, and each binding derives its own spelling. Numbers and offsets
// are part of the WASM binding, so add only at the end of an enum or a record.
package description

// Kind says how a value is passed.
type Kind int

// The kinds. A binding that cannot pass one where it is used stops the generator.
const (
	Nothing Kind = iota
	Number       // a finite float64
	Bool
	Count // a whole number from 0
	EntityID
	Name // a string of at most abi.MaxNameBytes
	Text // a string of at most abi.MaxTextBytes
	Point
	Data    // an abi.Value
	Address // an abi.Address
	Choice  // a value of Type.Enum
	Struct  // a Type.Record
	Flags   // a Type.Record of booleans, which WASM packs into bits

	// These are only results.
	Structs // several of Type.Record
	Points
	Names
	MaybeLength // a number from 0, or none
	MaybePoint
	MaybeStruct // a pointer to a Type.Record, or nil

	// These are only in WASM.
	Handle  // a u32
	Index   // an i64
	Pointer // an address in a record
)

// Type is the type of a parameter, a result or a field.
type Type struct {
	Kind   Kind
	Enum   *Enum
	Record *Record
}

// Is returns the type of a kind that needs no enum or record.
func Is(kind Kind) Type { return Type{Kind: kind} }

// Enum is a list of names, numbered from 0.
type Enum struct {
	Name, Doc string
	Values    []Value
	// Prefix comes before each value's name in Go, and CPrefix in C.
	Prefix, CPrefix string
	// CName and ScriptName replace Name in C and in AssemblyScript.
	CName, ScriptName string
	// Public exports it from the SDKs for Go and Rust.
	Public bool
	// Open says that a module may be given a value that is newer than its SDK.
	Open bool
	// OnlyInWASM keeps it out of package abi.
	OnlyInWASM bool
}

// Value is one value of an enum. One that is named None is spelt as the empty string.
type Value struct {
	Name, Doc string
	CName     string // replaces Name in C
}

// Type returns the type of the enum's values.
func (e *Enum) Type() Type { return Type{Kind: Choice, Enum: e} }

// Record is a struct in Go, and bytes that begin with their own size in WASM.
type Record struct {
	Name, Doc string
	// Fields are in the order of the Go struct. Zero must mean a field's default.
	Fields []Field
	// Least is its size when it was first released, and never changes. It is 0 for Flags.
	Least int
	// FromGuest says that the guest fills it and the host reads it.
	FromGuest bool
	// SDKName replaces Name in every SDK, CName in that for C, and GoName in that for Go.
	SDKName, CName, GoName string
	// OnlyInWASM keeps it out of package abi.
	OnlyInWASM bool
}

// As returns a type that is made of the record.
func (r *Record) As(kind Kind) Type { return Type{Kind: kind, Record: r} }

// Field is a part of a record.
type Field struct {
	Name string
	Type Type
	Doc  string
	// At is its offset in WASM, or 0 if it is not in the record's bytes. LengthAt is
	// where the length of a Name or of Data lies.
	At, LengthAt int
	// When names the Bool field that says whether this one is set.
	When string
	// OrEntity names the EntityID field that Lua fills from this Point option too, if it is given an entity.
	OrEntity string
	// OnlyInWASM keeps it out of the Go struct, so the host passes it in by hand.
	OnlyInWASM bool
	// OnlyInGo keeps it out of the bytes, so a module asks for it in another way.
	OnlyInGo bool
	// Internal hides it from a plugin's author where the SDK's language can.
	Internal bool
}

// Role sorts operations.
type Role int

// The roles.
const (
	Query   Role = iota // it answers at once
	Command             // it takes effect when the handler returns
	Service             // it is about no NPC, so a module may use it while it starts
	Wait                // only in Lua: it suspends a sequence
)

// Binding says how an operation reaches one language.
type Binding int

// The bindings.
const (
	Generated   Binding = iota
	Handwritten         // in WASM, the host's side is the method importName of guest
	Absent              // for Lua, LuaMethods may offer it in another form
)

// Operation is something that a plugin can ask or do.
type Operation struct {
	Name string
	Role Role
	// Doc begins with a verb, as in "Returns" or "Ends".
	Doc           string
	Params        []Param
	Result        Type
	Go, Lua, WASM Binding
	// LuaOptions replaces Name in the name of the LuaLS class of its options.
	LuaOptions string
	// InWASM says what else a module's author must know of the import.
	InWASM string
}

// Param is an operation's parameter. Lua takes the fields of a Struct as options.
type Param struct {
	Name string
	Type Type
	// Optional lets Lua leave it out, and Option moves it into Lua's table of options.
	Optional, Option bool
	// Only names the fields of a Struct that Lua takes, if it does not take all.
	Only []string
}

// Event is something that happens to an NPC.
type Event struct {
	Name string
	// Sets says which fields of abi.Event it sets, Carries says that in any language, and
	// Comes says when it happens.
	Sets, Carries, Comes string
	// Lua holds what its handler is given after the npc.
	Lua []Argument
}

// Argument is a value that a Lua handler is given.
type Argument struct {
	Name, LuaType string
	// From is Go code that makes it from the *vm.VM m and the *abi.Event e.
	From string
}

// LuaMethod is a method of the npc as a script sees it.
type LuaMethod struct {
	Name string
	Role Role
	Doc  string
	// Args come before the table of options, which is of the LuaLS class OptionsName + "Options".
	Args, Options []LuaValue
	OptionsName   string
	// OptionsType is the type of that argument, if it may be more or less than the class or nil.
	OptionsType string
	Returns     string
}

// LuaValue is an argument or an option. Its type is in LuaLS's notation.
type LuaValue struct {
	Name, Type, Doc string
	Optional        bool
}
