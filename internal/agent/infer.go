package agent

import (
	"encoding/json"
	"reflect"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// SchemaOf returns the JSON Schema of a struct, in the few keywords that every provider knows.
// A field's jsonschema tag describes it, and an enum tag lists its values, between spaces.
func SchemaOf[T any]() string {
	schema, err := jsonschema.For[T](nil)
	if err != nil {
		panic(err) // the types are ours
	}
	simplify(schema, reflect.TypeFor[T](), "")
	source, _ := json.Marshal(schema) // it was inferred
	return string(source)
}

func simplify(s *jsonschema.Schema, t reflect.Type, enum string) {
	switch t.Kind() {
	case reflect.Slice:
		s.Type, s.Types = "array", nil
		simplify(s.Items, t.Elem(), enum)
	case reflect.Struct:
		s.AdditionalProperties = nil
		for _, field := range reflect.VisibleFields(t) {
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); s.Properties[name] != nil {
				simplify(s.Properties[name], field.Type, field.Tag.Get("enum"))
			}
		}
	default:
		for value := range strings.FieldsSeq(enum) {
			s.Enum = append(s.Enum, value)
		}
	}
}
