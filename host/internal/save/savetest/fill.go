// Package savetest helps tests that no field of a save may escape.
package savetest

import (
	"reflect"
	"slices"

	"github.com/npchost/npchost/abi"
)

// Fill gives every exported field behind a pointer a value that is not zero, but for those named as Type.Field.
func Fill(pointer any, skipped ...string) { fill(reflect.ValueOf(pointer).Elem(), skipped) }

func fill(v reflect.Value, skipped []string) {
	switch v.Kind() {
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Int:
		v.SetInt(1)
	case reflect.Uint8, reflect.Uint32, reflect.Uint64:
		v.SetUint(1)
	case reflect.Float64:
		v.SetFloat(1)
	case reflect.String:
		v.SetString("a")
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), skipped)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0), skipped)
	case reflect.Array:
		for i := range v.Len() {
			fill(v.Index(i), skipped)
		}
	case reflect.Struct:
		if v.Type() == reflect.TypeFor[abi.Value]() {
			v.Set(reflect.ValueOf(abi.Table(map[string]abi.Value{"a": abi.Bool(true)})))
		}
		for field, value := range v.Fields() {
			if field.IsExported() && !slices.Contains(skipped, v.Type().Name()+"."+field.Name) {
				fill(value, skipped)
			}
		}
	}
}
