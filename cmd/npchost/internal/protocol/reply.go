package bridge

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"github.com/npchost/npchost/abi/diag"
)

const (
	maxProblems  = 100
	maxTextBytes = 2000 // of a problem, which may quote a request
)

// The codes of an error reply.
const (
	codeBadMessage  = "bad_message"
	codeTooLarge    = "too_large"
	codeUnknownType = "unknown_type"
	codeProtocol    = "protocol"
	codeNoWorld     = "no_world"
	codeFailed      = "failed"
)

// codedError is an error whose code is not codeFailed.
type codedError struct{ code, message string }

func (e codedError) Error() string { return e.message }

func badMessage(format string, args ...any) error {
	return codedError{codeBadMessage, fmt.Sprintf(format, args...)}
}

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
	for _, one := range all[:min(len(all), maxProblems)] {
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
		out = append(append(append(out, `,"poses":[`...), frame.poses...), ']')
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

func appendError(out []byte, id json.RawMessage, err error) []byte {
	body := struct {
		Code     string    `json:"code"`
		Message  string    `json:"message"`
		Problems []Problem `json:"problems,omitzero"`
	}{Code: codeFailed}
	if coded, ok := errors.AsType[codedError](err); ok {
		body.Code, body.Message = coded.code, describe(err).Message
	} else {
		body.Problems = Problems(err)
		body.Message = body.Problems[0].Message
	}
	out, _ = appendReply(out, Header{Type: "error", ID: id}, body) // strings and whole numbers always encode
	return out
}
