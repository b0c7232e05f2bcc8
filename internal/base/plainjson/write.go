package plainjson

import (
	"bufio"
	"encoding/json"
	"io"
	"reflect"
	"strings"

	"github.com/tidwall/gjson"
)

// Write writes what Marshal gives, and a line break. A struct's lists go an item at a time,
// so that a large answer is never whole in memory.
func Write(w io.Writer, v any) error {
	out := bufio.NewWriter(w)
	err := writeStruct(out, reflect.ValueOf(v))
	if err == nil {
		_ = out.WriteByte('\n')
		err = out.Flush()
	}
	return err
}

func writeStruct(out *bufio.Writer, v reflect.Value) error {
	if !v.IsValid() {
		return writeWhole(out, nil)
	} else if v.Kind() != reflect.Struct || encodesItself(v) {
		return writeWhole(out, v.Interface())
	}
	// Each list keeps its first item, and so its place among the fields.
	short, lists := reflect.New(v.Type()).Elem(), map[string]reflect.Value{}
	short.Set(v)
	for field, value := range v.Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && field.IsExported() && isList(value) && value.Len() > 1 {
			lists[name] = value
			short.FieldByIndex(field.Index).SetLen(1)
		}
	}
	data, err := Marshal(short.Interface())
	if err != nil {
		return err
	}
	done := 0
	for key, value := range gjson.ParseBytes(data).ForEach {
		if list, ok := lists[key.Str]; ok && err == nil {
			_, _ = out.Write(data[done:value.Index]) // a failure lasts, and so is met again
			done, err = value.Index+len(value.Raw), writeList(out, list)
		}
	}
	if err == nil {
		_, err = out.Write(data[done:])
	}
	return err
}

func writeList(out *bufio.Writer, list reflect.Value) (err error) {
	_ = out.WriteByte('[')
	for i := 0; i < list.Len() && err == nil; i++ {
		if i > 0 {
			_ = out.WriteByte(',')
		}
		if item := list.Index(i); isList(item) {
			err = writeList(out, item)
		} else {
			err = writeWhole(out, item.Addr().Interface())
		}
	}
	_ = out.WriteByte(']')
	return err
}

func writeWhole(out *bufio.Writer, v any) error {
	data, err := Marshal(v)
	if err == nil {
		_, err = out.Write(data)
	}
	return err
}

func isList(v reflect.Value) bool {
	return v.Kind() == reflect.Slice && !v.IsNil() && v.Type().Elem().Kind() != reflect.Uint8 && !encodesItself(v)
}

func encodesItself(v reflect.Value) bool {
	return reflect.PointerTo(v.Type()).Implements(reflect.TypeFor[json.Marshaler]())
}
