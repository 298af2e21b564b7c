package bridge

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/npchost/npchost/abi/diag"
)

// Protocol numbers the messages. It rises only for a change that would break a client.
const Protocol = 1

// MaxMessageBytes is the size of the largest request.
const MaxMessageBytes = 32 << 20

const (
	maxIDBytes   = 128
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

// Header is what every request has. Embed it in the struct given to [Request.Decode].
type Header struct {
	Type string          `json:"type"`
	ID   json.RawMessage `json:"id"`
}

// Request is one message from the client. It is good until its handler returns.
type Request struct {
	Header
	text []byte
}

// readRequest returns as much of the header as it could read, even with an error.
func readRequest(text []byte) (Request, error) {
	r := Request{text: bytes.TrimPrefix(text, []byte("\ufeff"))} // .NET writers start with the mark
	err := json.Unmarshal(r.text, &r.Header)
	switch {
	case string(r.ID) == "null":
		r.ID = nil
	case len(r.ID) > maxIDBytes || len(r.ID) > 0 && !bytes.ContainsAny(r.ID[:1], `"-0123456789`):
		r.ID = nil
		return r, badMessage(`"id" must be a number or a string of at most %d bytes`, maxIDBytes)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return r, badMessage("not JSON at byte %d: %v", syntax.Offset, err)
	}
	if err != nil || r.Type == "" {
		return r, badMessage(`a request is an object with a "type", such as {"type": "hello"}`)
	}
	r.ID = bytes.ToValidUTF8(r.ID, []byte("\ufffd"))
	return r, nil
}

// Decode fills in a struct that embeds [Header], and refuses a field that it lacks.
func (r Request) Decode(into any) error {
	decoder := json.NewDecoder(bytes.NewReader(r.text))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if wrong, ok := err.(*json.UnmarshalTypeError); ok { //nolint:errorlint // a wrapped one says which input it is in
		return badMessage("%s: %q must be %s, not %s", r.Type, wrong.Field, kindName(wrong.Type), wrong.Value)
	}
	if err != nil {
		return badMessage("%s: %s", r.Type, strings.ReplaceAll(err.Error(), "json: ", ""))
	}
	return nil
}

func kindName(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Bool:
		return "true or false"
	case reflect.Int, reflect.Uint64:
		return "a whole number in range"
	case reflect.Float64:
		return "a number"
	case reflect.String:
		return "a string"
	case reflect.Slice:
		if t.Elem().Kind() == reflect.Uint8 {
			return "a base64 string"
		}
		return "a list"
	}
	return "an object"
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
