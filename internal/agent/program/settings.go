package program

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/jsonc"

	"autoresearch/internal/text"
)

// An object is a JSON object or a TOML table.
type object = map[string]any

// readSettings decodes a file over what is already there. A missing file changes nothing.
func readSettings(file string, decode func([]byte, any) error, into any) error {
	content, err := text.ReadFile(file, 64<<20)
	if errors.Is(err, fs.ErrNotExist) || err == nil && strings.TrimSpace(content) == "" {
		return nil
	} else if err == nil {
		err = decode([]byte(content), into)
	}
	if err != nil {
		return fmt.Errorf("read %s: %w\nhint: mend that file, which says how the agent program reaches its provider", file, err)
	}
	return nil
}

// decodeJSON allows comments and trailing commas, as the programs do.
func decodeJSON(content []byte, into any) error { return json.Unmarshal(jsonc.ToJSON(content), into) }

func encodeJSON(value any) []byte {
	encoded, _ := json.Marshal(value) // it is made of what was decoded, and of literals
	return encoded
}

// at is the value at a path of keys, or zero if there is none of that type.
func at[T any](value any, path ...string) T {
	for _, key := range path {
		o, _ := value.(object)
		value = o[key]
	}
	found, _ := value.(T)
	return found
}

// lists reports whether the list at a path of keys has the name in it.
func lists(o object, name string, path ...string) bool {
	return slices.Contains(at[[]any](o, path...), any(name))
}

// only is a copy of the object with no other keys.
func only(o object, keys ...string) object {
	kept := object{}
	maps.Copy(kept, o)
	maps.DeleteFunc(kept, func(key string, _ any) bool { return !slices.Contains(keys, key) })
	return kept
}

// secretsIn lists the keys and tokens in a login or a provider's definition.
func secretsIn(o object) (secrets []string) {
	for key, value := range o {
		switch value := value.(type) {
		case object:
			secrets = append(secrets, secretsIn(value)...)
		case string:
			if (isSecret(key) || key == "access" || key == "refresh") && !strings.HasPrefix(key, "env_") && key != "token_type" {
				secrets = append(secrets, strings.TrimPrefix(value, "Bearer "))
			}
		}
	}
	return secrets
}
