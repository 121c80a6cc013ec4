package channel

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
)

var errTooMany = errors.New("HTTP 429 Too Many Requests; the server's quota is used up for now")

func (d *Delivery) webhook(ctx context.Context) (string, error) {
	body := asJSON(outgoing(d.Alert, d.Settings.Alerts))
	return post(ctx, d.Settings.Alerts.WebhookURL, http.Header{"Content-Type": {"application/json"}}, body)
}

// post tries once, since a request that timed out may yet have arrived.
// Any part of the address may be a secret, so no error holds one.
func post(ctx context.Context, address string, header http.Header, body []byte) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil || request.URL.Hostname() == "" {
		return "", errors.New("the address is not a valid URL; correct it in config.toml")
	}
	request.Header, request.Close = header, true
	// A redirect would take the text to where the user did not send it, or turn the POST into a GET that seems to work.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return "", withoutAddress(ctx, err, request.URL)
	}
	defer response.Body.Close()
	status := strings.TrimSpace(fmt.Sprintf("HTTP %d %s", response.StatusCode, http.StatusText(response.StatusCode)))
	switch code := response.StatusCode; {
	case code/100 == 2:
		return status, nil
	case code/100 == 3:
		return "", fmt.Errorf("%s; put the address that it redirects to in config.toml", status)
	case code == http.StatusTooManyRequests:
		return "", errTooMany
	case code == http.StatusUnauthorized || code == http.StatusForbidden:
		return "", fmt.Errorf("%s; check the token and the address in config.toml", status)
	}
	return "", errors.New(status)
}

func withoutAddress(ctx context.Context, err error, address *url.URL) error {
	var lookup *net.DNSError
	var network *net.OpError
	switch {
	case ctx.Err() != nil:
		return fmt.Errorf("the server did not answer within %s", deadline)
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
