//go:build !windows

package site_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/plainstep/plainstep/internal/site"
)

func TestAFailedStartShowsItsOutputWithoutSecrets(t *testing.T) {
	url, dir := gate(t)
	t.Setenv("SHOP_DB_PASSWORD", "hidden-one")
	t.Setenv("SHOP_DB_HOST", "db.internal")
	for name, text := range map[string]string{
		".env": "MAIL_SECRET='hidden-two'\nPORT=3000\n",
		"log":  "hidden-two on 3000\npostgres://app:hidden-three@db/shop\n\x1b[1mapi_key\x1b[0m=hidden-four\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	_, err := site.Start(t.Context(), `ADMIN_PASSWORD=hidden-five; echo $SHOP_DB_PASSWORD $ADMIN_PASSWORD at $SHOP_DB_HOST; cat log; exit 1`, dir, url, time.Minute, site.Access{}.Client(false))
	if err == nil || strings.Contains(err.Error(), "hidden") || !strings.Contains(err.Error(), "******** ******** at db.internal\n  ******** on 3000") {
		t.Error(err)
	}
}
