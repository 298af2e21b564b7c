package protocol

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
)

// MaxRequestBytes is the size of the largest request that carries no save.
const MaxRequestBytes = 32 << 20

// MaxSaveBytes is the size of the largest save that the command writes or reads.
const MaxSaveBytes = 1 << 30

// Loadable passes on the result of saving, but refuses a save that is too large to load.
func Loadable(save []byte, err error) ([]byte, error) {
	if len(save) > MaxSaveBytes {
		return nil, fmt.Errorf("the save would have %d bytes, past the limit of %d", len(save), MaxSaveBytes)
	}
	return save, err
}

const maxIDBytes = 128

// Limit returns how large a request may grow, from its first [MaxRequestBytes].
func Limit(start []byte) int {
	const saveInBase64 = `"TlBDSFNBVk` // of "NPCHSAVE"
	if bytes.Contains(start, []byte(saveInBase64)) {
		return MaxRequestBytes + base64.StdEncoding.EncodedLen(MaxSaveBytes)
	}
	return MaxRequestBytes
}

var errTooLarge = Errorf(CodeTooLarge, "a request may have at most %d bytes, beside the save of a load", MaxRequestBytes)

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
	if len(text) > MaxRequestBytes && len(text) > Limit(text[:MaxRequestBytes]) {
		return Request{}, errTooLarge
	}
	isLarge := len(text) > MaxRequestBytes
	text = bytes.TrimPrefix(text, []byte("\ufeff")) // .NET writers start with the mark
	r := Request{text: text}
	err := json.Unmarshal(text, &r.Header)
	switch {
	case isLarge && r.Type != "load":
		return Request{}, errTooLarge
	case string(r.ID) == "null":
		r.ID = nil
	case len(r.ID) > maxIDBytes || len(r.ID) > 0 && !bytes.ContainsAny(r.ID[:1], `"-0123456789`):
		r.ID = nil
		return r, BadMessage(`"id" must be a number or a string of at most %d bytes`, maxIDBytes)
	}
	r.ID = bytes.ToValidUTF8(r.ID, []byte("\ufffd"))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return r, BadMessage("not JSON at byte %d: %v", syntax.Offset, err)
	}
	if err != nil || r.Type == "" {
		return r, BadMessage(`a request is an object with a "type", such as {"type": "hello"}`)
	}
	return r, nil
}

// Peek fills in the fields that a struct has, and passes over the request's others.
func (r Request) Peek(into any) error { return json.Unmarshal(r.text, into) }

// Decode fills in a struct that embeds [Header], and refuses a field that it lacks.
func (r Request) Decode(into any) error { return DecodeObject(r.Type, r.text, into) }

// DecodeObject fills in a struct, and refuses a field that it lacks. Its errors begin with the name.
func DecodeObject(name string, text []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if err == nil {
		return nil
	}
	message := err.Error()
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		message = strings.Replace(message, wrong.Error(), inJSONTerms(wrong), 1)
	}
	return BadMessage("%s: %s", name, strings.Replace(message, "json: ", "", 1))
}

// inJSONTerms words an error without the names of Go types.
func inJSONTerms(wrong *json.UnmarshalTypeError) string {
	text := fmt.Sprintf("expected %s, found %s", kindName(wrong.Type), wrong.Value)
	if wrong.Field == "" {
		return text
	}
	return fmt.Sprintf("%q: %s", wrong.Field[strings.LastIndex(wrong.Field, ".")+1:], text)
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
