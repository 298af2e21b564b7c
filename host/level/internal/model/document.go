package model

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
)

// maxEntries is the most nodes, meshes, primitives, accessors, views, buffers, skins
// and scenes that a glTF may have in all.
const maxEntries = 1_000_000

// document is the part of a glTF's JSON that bears on geometry.
type document struct {
	Scene       int
	Scenes      []struct{ Nodes []int }
	Nodes       []node
	Meshes      []mesh
	Skins       []skin
	Accessors   []accessor
	BufferViews []bufferView
	Buffers     []struct{ URI string }
}

type node struct {
	Children                             []int
	Mesh, Skin                           *int
	Matrix, Translation, Rotation, Scale []float64
	Weights                              []float64
	Extensions                           struct {
		Instancing *struct {
			Attributes struct{ Translation, Rotation, Scale *int }
		} `json:"EXT_mesh_gpu_instancing"`
		Visibility struct{ Visible *bool } `json:"KHR_node_visibility"`
	}
}

type mesh struct {
	Primitives []primitive
	Weights    []float64
}

type primitive struct {
	Attributes    struct{ Position *int }
	Indices, Mode *int
	Targets       []struct{ Position *int }
	Extensions    struct {
		Draco *struct{} `json:"KHR_draco_mesh_compression"`
	}
}

type skin struct {
	Joints              []int
	InverseBindMatrices *int
}

type accessor struct {
	storage
	Type       string
	Count      int
	Normalized bool
	Sparse     *struct {
		Count           int
		Indices, Values storage
	}
}

type storage struct {
	BufferView                *int
	ByteOffset, ComponentType int
}

type bufferView struct{ Buffer, ByteOffset, ByteLength, ByteStride int }

// outline is read before the document. Its empty structs count entries without taking memory.
type outline struct {
	Asset                                                 struct{ Version string }
	ExtensionsRequired                                    []string
	Scenes, Nodes, Skins, Accessors, BufferViews, Buffers []struct{}
	Meshes                                                []struct{ Primitives []struct{} }
}

func parseDocument(text []byte) (*document, error) {
	var o outline
	err := json.Unmarshal(text, &o)
	// Version 1 has objects in place of lists, so its number is the better complaint.
	if version := o.Asset.Version; (err == nil || version != "") && !strings.HasPrefix(version, "2.") {
		return nil, at("asset", 0, fmt.Errorf("the version is %.20q; export the model as glTF 2.0", version))
	}
	if err != nil {
		return nil, explainJSON(err)
	}
	for i, name := range o.ExtensionsRequired {
		if err := checkExtension(name); err != nil {
			return nil, at("extensionsRequired", i, err)
		}
	}
	entries := len(o.Scenes) + len(o.Nodes) + len(o.Skins) + len(o.Accessors) + len(o.BufferViews) + len(o.Buffers)
	for _, m := range o.Meshes {
		entries += 1 + len(m.Primitives)
	}
	if entries > maxEntries {
		return nil, fmt.Errorf("the model has more than the limit of %d nodes, meshes, accessors and other entries; join its meshes", maxEntries)
	}
	var d document
	return &d, explainJSON(json.Unmarshal(text, &d))
}

func explainJSON(err error) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return &placedError{offset: syntax.Offset, message: "this is not valid JSON: " + syntax.Error()}
	}
	wrong, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return err
	}
	wanted := map[reflect.Kind]string{
		reflect.Int: "a whole number", reflect.Float64: "a finite number", reflect.String: "text",
		reflect.Bool: "true or false", reflect.Slice: "a list", reflect.Struct: "an object",
	}[wrong.Type.Kind()]
	field := wrong.Field[strings.LastIndex(wrong.Field, ".")+1:]
	if field == "" {
		field = "the file"
	}
	message := fmt.Sprintf("%s%s has a JSON %.40s where glTF has %s", strings.ToLower(field[:1]), field[1:], wrong.Value, wanted)
	return &placedError{offset: wrong.Offset, message: message}
}

const dracoExtension = "KHR_draco_mesh_compression"

// checkExtension refuses a required extension unless it is read or leaves geometry alone.
func checkExtension(name string) error {
	switch name {
	case "KHR_mesh_quantization", "EXT_mesh_gpu_instancing", "KHR_node_visibility", "GODOT_single_root":
		return nil
	case dracoExtension, "EXT_meshopt_compression", "KHR_meshopt_compression":
		return fmt.Errorf("the model needs the extension %s, which npchost lacks; export it again without compression", name)
	}
	_, topic, _ := strings.Cut(name, "_")
	for _, harmless := range []string{"material", "texture", "technique", "light", "image", "animation", "audio", "xmp"} {
		if strings.HasPrefix(topic, harmless) {
			return nil
		}
	}
	return fmt.Errorf("the model needs the extension %.80s, which npchost lacks; export it again without that extension", name)
}
