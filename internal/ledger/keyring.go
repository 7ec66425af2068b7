package ledger

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"sync"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/fault"
)

// MinMasterKeyLength keeps the master key out of reach of guessing.
const MinMasterKeyLength = 32

const (
	rootKeySize = 32
	saltSize    = 16
)

// Keyring encrypts and digests with keys derived from one random root key. The
// master key only wraps that root, so rotating it rewrites one row.
type Keyring struct {
	root, data []byte
	// digesters are HMACs under the key for digests. Setting one up costs more than a short text does.
	digesters sync.Pool
}

func openKeyring(ctx context.Context, db Querier, masterKey string) (string, *Keyring, error) {
	fresh := make([]byte, rootKeySize)
	_, _ = rand.Read(fresh)
	if _, err := db.Exec(ctx, `INSERT INTO installation (wrapped_keys) VALUES ($1) ON CONFLICT DO NOTHING`,
		seal([]byte(masterKey), fresh)); err != nil {
		return "", nil, err
	}
	var id string
	var wrapped []byte
	if err := db.QueryRow(ctx, `SELECT id::text, wrapped_keys FROM installation`).Scan(&id, &wrapped); err != nil {
		return "", nil, err
	}
	root, err := unseal([]byte(masterKey), wrapped)
	if err != nil {
		return "", nil, errWrongMasterKey
	}
	keyring := &Keyring{root: root}
	keyring.data = keyring.Subkey("data")
	forDigests := keyring.Subkey("digest")
	keyring.digesters.New = func() any { return hmac.New(sha256.New, forDigests) }
	return id, keyring, nil
}

// QueueRewrap makes masterKey the only key that opens the ledger.
func (k *Keyring) QueueRewrap(batch *pgx.Batch, masterKey string) error {
	if len(masterKey) < MinMasterKeyLength {
		return fault.Invalid("a master key needs at least %d characters", MinMasterKeyLength)
	}
	batch.Queue(`UPDATE installation SET wrapped_keys = $1`, seal([]byte(masterKey), k.root))
	return nil
}

// Subkey returns the same 32 secret bytes for a purpose on every replica.
func (k *Keyring) Subkey(purpose string) []byte { return mac(k.root, purpose) }

// Digest is the keyed, searchable stand-in for a mark's key.
func (k *Keyring) Digest(key string) int64 {
	digester, _ := k.digesters.Get().(hash.Hash)
	defer k.digesters.Put(digester)
	digester.Reset()
	digester.Write([]byte(key))
	return int64(binary.BigEndian.Uint64(digester.Sum(nil)))
}

// Seal encrypts a value's JSON for storage. It panics on a value that has none.
func (k *Keyring) Seal(value any) []byte {
	plain, err := json.Marshal(value)
	if err != nil {
		panic(fmt.Sprintf("seal a %T: %v", value, err))
	}
	return seal(k.data, plain)
}

// Unseal reverses Seal. An erased column (nil) leaves value as it is.
func (k *Keyring) Unseal(sealed []byte, value any) error {
	if sealed == nil {
		return nil
	}
	plain, err := unseal(k.data, sealed)
	if err != nil {
		return fmt.Errorf("decrypt ledger text: %w", err)
	}
	return json.Unmarshal(plain, value)
}

func mac(key []byte, text string) []byte {
	hash := hmac.New(sha256.New, key)
	hash.Write([]byte(text))
	return hash.Sum(nil)
}

// seal derives a key for each value from a random salt, so that GCM's limit on
// messages under one key never applies.
func seal(key, plain []byte) []byte {
	salt := make([]byte, saltSize)
	_, _ = rand.Read(salt)
	return cipherFor(key, salt).Seal(salt, nil, plain, nil)
}

func unseal(key, sealed []byte) ([]byte, error) {
	if len(sealed) < saltSize {
		return nil, errors.New("the ciphertext is cut short")
	}
	return cipherFor(key, sealed[:saltSize]).Open(nil, nil, sealed[saltSize:], nil)
}

// cipherFor ignores errors that only a wrong key size can cause.
func cipherFor(key, salt []byte) cipher.AEAD {
	derived, _ := hkdf.Key(sha256.New, key, salt, "memoryguard seal 1", 32)
	block, _ := aes.NewCipher(derived)
	aead, _ := cipher.NewGCMWithRandomNonce(block)
	return aead
}

var errWrongMasterKey = errors.New("MEMORYGUARD_MASTER_KEY (for `up`, if that is unset, master.key in the data folder) is not the master key of this ledger")
