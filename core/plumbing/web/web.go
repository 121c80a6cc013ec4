// Package web makes requests to addresses that are secrets, so no error of its holds any part of one.
package web

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
)

// maxAnswer is where Post stops reading.
const maxAnswer = 1 << 20

// StatusError is an answer that is no success.
type StatusError int

// TooMany is the answer of a server whose quota is used up.
const TooMany StatusError = http.StatusTooManyRequests

func (code StatusError) Error() string {
	switch text := status(int(code)); {
	case code/100 == 3:
		return text + "; put the address that it redirects to in config.toml"
	case code == TooMany:
		return text + "; the server's quota is used up for now"
	case code == http.StatusUnauthorized || code == http.StatusForbidden:
		return text + "; check the token and the address in config.toml"
	default:
		return text
	}
}

func status(code int) string {
	return strings.TrimSpace(fmt.Sprintf("HTTP %d %s", code, http.StatusText(code)))
}

// Answer is what a server has said to a request that succeeded.
type Answer struct{ Status, Body string }

// Post tries once, since a request that timed out may yet have arrived.
func Post(ctx context.Context, address string, header http.Header, body []byte) (Answer, error) {
	response, err := do(ctx, http.MethodPost, address, header, body)
	if err != nil {
		return Answer{}, err
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(io.LimitReader(response.Body, maxAnswer)) // the request has been taken, whatever follows
	return Answer{status(response.StatusCode), string(text)}, nil
}

// Stream returns the body of an address, which is read as it comes and for as long as ctx lasts.
func Stream(ctx context.Context, address string, header http.Header) (io.ReadCloser, error) {
	response, err := do(ctx, http.MethodGet, address, header, nil)
	if err != nil {
		return nil, err
	}
	return response.Body, nil
}

func do(ctx context.Context, method, address string, header http.Header, body []byte) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil || request.URL.Hostname() == "" {
		return nil, errors.New("the address is not a valid URL; correct it in config.toml")
	}
	request.Header, request.Close = header, true
	// A redirect would take the text to where the user did not send it, or turn the POST into a GET that seems to work.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return nil, withoutAddress(ctx, err, request.URL)
	}
	if response.StatusCode/100 != 2 {
		_ = response.Body.Close()
		return nil, StatusError(response.StatusCode)
	}
	return response, nil
}

func withoutAddress(ctx context.Context, err error, address *url.URL) error {
	var lookup *net.DNSError
	var network *net.OpError
	switch {
	case ctx.Err() != nil:
		return errors.New("the server did not answer in time")
	case errors.As(err, &lookup):
		return fmt.Errorf("look up the server's name: %s", lookup.Err)
	case errors.As(err, &network):
		return fmt.Errorf("reach the server: %w", network.Err)
	}
	// The outermost error, from net/url, quotes the whole address.
	text := errors.Unwrap(err).Error()
	if strings.Contains(text, "malformed HTTP") { // it quotes the answer, which may echo the request
		return errors.New("the server does not speak HTTP")
	}
	return errors.New(strings.ReplaceAll(text, address.Hostname(), "the server"))
}
