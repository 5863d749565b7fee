package mcpserver

import (
	"context"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path"
	"strconv"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/plainstep/plainstep/internal/workspace"
)

const resourcesPerPage = 500

func (s *Server) addResources() {
	s.mcp.AddResourceTemplate(&mcp.ResourceTemplate{
		Name: "workspace", Title: "A file of an analysis", URITemplate: "webtest://{analysisId}/{+path}",
		Description: "The crawls, flows, tests and run reports of an analysis. Start at index.md.",
	}, s.readResource)
	// Other processes write to the workspace too, so the list is read from the disk each time.
	s.mcp.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			asked, listing := request.(*mcp.ListResourcesRequest)
			cursor := ""
			if listing && asked.Params != nil {
				cursor, asked.Params.Cursor = asked.Params.Cursor, ""
			}
			answer, err := next(ctx, method, request)
			if list, ok := answer.(*mcp.ListResourcesResult); ok && err == nil {
				err = s.listResources(list, cursor)
			}
			return answer, err
		}
	})
}

// mimeType returns "" for a file that is no part of a workspace.
func mimeType(name string) string {
	if hasDotPart(name) {
		return ""
	}
	return map[string]string{".md": "text/markdown", ".png": "image/png", ".html": "text/html", ".json": "application/json"}[path.Ext(name)]
}

func (s *Server) listResources(list *mcp.ListResourcesResult, cursor string) error {
	from, err := strconv.Atoi("0" + cursor)
	if err != nil {
		return errors.New("the cursor is not one of this server's")
	}
	analyses, err := workspace.List(s.options.Workspace)
	var all []*mcp.Resource
	for _, w := range analyses {
		if s.home.permit(w.Dir) != nil {
			continue
		}
		err = errors.Join(err, fs.WalkDir(os.DirFS(w.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() && mimeType(name) != "" {
				all = append(all, &mcp.Resource{URI: w.URI((&url.URL{Path: name}).EscapedPath()), Name: w.ID + "/" + name, MIMEType: mimeType(name)})
			}
			return err
		}))
	}
	if all = all[min(from, len(all)):]; len(all) > resourcesPerPage {
		all, list.NextCursor = all[:resourcesPerPage], strconv.Itoa(from+resourcesPerPage)
	}
	list.Resources = append(list.Resources, all...)
	return err
}

func (s *Server) readResource(_ context.Context, request *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
	uri := request.Params.URI
	address, err := url.Parse(uri)
	if err != nil {
		return nil, mcp.ResourceNotFoundError(uri)
	}
	name := strings.TrimPrefix(address.Path, "/")
	w, err := s.analysis(address.Host)
	if err != nil || mimeType(name) == "" || s.home.permit(w.Path(name)) != nil {
		return nil, mcp.ResourceNotFoundError(uri)
	}
	root, err := os.OpenRoot(w.Dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	data, err := root.ReadFile(name)
	if err != nil {
		return nil, mcp.ResourceNotFoundError(uri)
	}
	contents := &mcp.ResourceContents{URI: uri, MIMEType: mimeType(name)}
	if contents.MIMEType == "image/png" {
		contents.Blob = data
	} else {
		contents.Text = string(data)
	}
	return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{contents}}, nil
}
