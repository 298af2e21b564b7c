package protocol

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"github.com/npchost/npchost/abi/diag"
)

const (
	// MaxProblems is the most in one reply.
	MaxProblems  = 100
	maxTextBytes = 2000 // of a problem, which may quote a request
)

// The codes of an error reply.
const (
	CodeBadMessage  = "bad_message"
	CodeTooLarge    = "too_large"
	CodeUnknownType = "unknown_type"
	CodeProtocol    = "protocol"
	CodeNoWorld     = "no_world"
	CodeFailed      = "failed"
	CodeInternal    = "internal"
)

// codedError is an error whose code is not CodeFailed.
type codedError struct{ code, message string }

func (e codedError) Error() string { return e.message }

// Errorf returns an error that a reply gives with a code.
func Errorf(code, format string, args ...any) error {
	return codedError{code, fmt.Sprintf(format, args...)}
}

// BadMessage is [Errorf] with the commonest code.
func BadMessage(format string, args ...any) error { return Errorf(CodeBadMessage, format, args...) }

// Problem is one thing that went wrong, as the client is told of it.
type Problem struct {
	// Message starts with the file and line, where they are known.
	Message   string   `json:"message"`
	File      string   `json:"file,omitzero"`
	Line      int      `json:"line,omitzero"`
	Traceback []string `json:"traceback,omitzero"`
	// Input is a refused input's place in its step message.
	Input *int `json:"input,omitzero"`
}

// Problems describes the first hundred of the errors joined in err.
func Problems(err error) (problems []Problem) {
	all := diag.Split(err)
	for _, one := range all[:min(len(all), MaxProblems)] {
		problems = append(problems, describe(one))
	}
	return problems
}

func describe(err error) Problem {
	text := err.Error()
	p := Problem{Message: diag.Printable(text[:min(len(text), maxTextBytes)])}
	if placed, ok := errors.AsType[*diag.Error](err); ok {
		p.File, p.Line, p.Traceback = placed.File, placed.Line, placed.Traceback
	}
	return p
}

// appendReply writes a header and then the fields of body.
func appendReply(out []byte, header Header, body any) ([]byte, error) {
	out = strconv.AppendQuote(append(out, `{"type":`...), header.Type)
	if len(header.ID) > 0 {
		out = append(append(out, `,"id":`...), header.ID...)
	}
	if frame, ok := body.(*Frame); ok {
		out = appendPoses(append(out, `,"poses":`...), frame.Poses)
		if frame.Wishes != nil {
			out = appendWishes(append(out, `,"wishes":`...), frame.Wishes)
		}
		var err error
		if out, err = appendFields(out, frame.Extra); err != nil {
			return out, err
		}
	}
	out, err := appendFields(out, body)
	return append(out, '}'), err
}

// appendFields writes the members of the object that value becomes, each after a comma.
func appendFields(out []byte, value any) ([]byte, error) {
	if value == nil {
		return out, nil
	}
	object, err := json.Marshal(value)
	if len(object) > len("{}") {
		out = append(append(out, ','), object[1:len(object)-1]...)
	}
	return out, err
}

// AppendError writes an error reply. The id may be nil.
func AppendError(out []byte, id json.RawMessage, err error) []byte {
	body := struct {
		Code     string    `json:"code"`
		Message  string    `json:"message"`
		Problems []Problem `json:"problems,omitzero"`
	}{Code: CodeFailed}
	if coded, ok := errors.AsType[codedError](err); ok {
		body.Code, body.Message = coded.code, describe(err).Message
	} else {
		body.Problems = Problems(err)
		body.Message = body.Problems[0].Message
	}
	out, _ = appendReply(out, Header{Type: "error", ID: id}, body) // strings and whole numbers always encode
	return out
}
