package viewer

import (
	"embed"
	"io/fs"
	"net/http"
	"path"
)

//go:embed page
var files embed.FS

// policy lets the page run its own files and reach its own socket, and nothing else. It
// also makes the browser refuse any string as markup.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; base-uri 'none'; " +
	"form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'; connect-src 'self'"

func page() http.Handler {
	root, _ := fs.Sub(files, "page") // the name is valid
	// Windows' registry can give a script another type, which a browser would refuse.
	types := map[string]string{".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8", ".svg": "image/svg+xml"}
	server := http.FileServerFS(root)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy+" ws://"+r.Host) // the listener has checked the host
		w.Header().Set("Cache-Control", "no-cache")
		if kind, known := types[path.Ext(r.URL.Path)]; known {
			w.Header().Set("Content-Type", kind)
		}
		server.ServeHTTP(w, r)
	})
}
