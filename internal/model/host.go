package model

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"strings"
)

// parseHost reads an address as Ollama does, except that an address to listen on everywhere means this machine.
func parseHost(text string) (*url.URL, error) {
	text = strings.Trim(text, "\"' \t\r\n")
	address, port := text, ""
	if !strings.Contains(text, "://") {
		if ip, err := netip.ParseAddr(text); err == nil && ip.Is6() {
			address = "[" + text + "]"
		}
		address, port = "http://"+address, "11434"
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return nil, unavailable("%q is not an address for Ollama; write it like 127.0.0.1:11434", text)
	}
	host := parsed.Hostname()
	if ip, err := netip.ParseAddr(host); host == "" || err == nil && ip.IsUnspecified() {
		host = "127.0.0.1"
		if ip.Is6() {
			host = "::1"
		}
	}
	port = cmp.Or(parsed.Port(), port, map[string]string{"http": "80", "https": "443"}[parsed.Scheme])
	parsed.Host = net.JoinHostPort(host, port)
	return parsed, nil
}

// isLoopback goes by the name alone, since even looking one up tells another machine something.
func isLoopback(address *url.URL) bool {
	ip, err := netip.ParseAddr(address.Hostname())
	return strings.EqualFold(address.Hostname(), "localhost") || err == nil && ip.IsLoopback()
}

func refuseRemote(address *url.URL, file string) error {
	setting := fmt.Sprintf("ollama_host = %q", address.Redacted())
	return unavailable("OLLAMA_HOST names another machine, so nothing was sent; to use it, put %s in %s", setting, file)
}
