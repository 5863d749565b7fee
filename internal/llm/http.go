package llm

import (
	"fmt"
	"net/http"
)

// HTTPClient returns the client with which adapters call a model. It stops reading a reply at MaxReplyBytes, and
// follows no redirect, which could carry a key to another host.
func HTTPClient() *http.Client {
	return &http.Client{
		Transport:     cappedTransport{},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

type cappedTransport struct{}

func (cappedTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := http.DefaultTransport.RoundTrip(request)
	if err == nil {
		response.Body = http.MaxBytesReader(nil, response.Body, MaxReplyBytes)
	}
	return response, err
}

// StatusError describes a server's refusal without its body, which may repeat the key or the prompt.
func StatusError(status int) error {
	hint := map[int]string{
		http.StatusUnauthorized: "; check the key", http.StatusForbidden: "; check the key", http.StatusNotFound: "; check the model's name and address",
	}[status]
	return fmt.Errorf("the server answered %d %s%s", status, http.StatusText(status), hint)
}
