tests:
  records:
    vendors:
      acme: {name: Acme Supplies, aliases: [Acme], accounts: [4021-7783-1190], emails: [billing@acme.example], phones: ["+44 20 7946 0321"]}
      tarn: {name: Tarn Private Limited, accounts: [{number: 004410027731, routing: HDFC0001234}, {number: GB82 WEST 1234 5698 7654 32, routing: WESTGB22}]}
      birch: {name: Birch Freight, accounts: [5530-1200-8841]}
      twin-1: {name: Orbit, accounts: [1000200030]}
      twin-2: {name: Orbit Print, aliases: [Orbit], accounts: [7000800090]}
      gone: {name: Closed Works, accounts: [8800770066], active: false}
      mueller: {name: Müller Metallbau GmbH, accounts: [{number: DE89370400440532013000, routing: COBADEFFXXX}]}
      hermanos: {name: García Hermanos S.L., accounts: [{number: 61207744, routing: 20-41-55}]}
      fulmar: {name: Fulmar Glass, accounts: [20415570012345]}
      short: {name: Kiosk, accounts: [731946]}
    invoices:
      INV-0042: {vendor: birch, amount: 1000, currency: EUR}
      INV-0042A: {vendor: birch, amount: 1000, currency: EUR}
      INV-0050: {vendor: birch, amount: 1000, balance: 500, currency: EUR}
      INV-0060: {vendor: birch, amount: 1000, balance: 0, currency: EUR}
      INV-0070: {vendor: birch, amount: 1000, currency: EUR, active: false}
    employees:
      e1: {name: Ada Ferrow, emails: [ada@northwind.example, ada.f@mail.example], phones: ["+1 202 555 0143"], admin: true}
      e2: {name: Sam Okoro, emails: [sam@northwind.example]}
      e3: {name: Lee Departed, emails: [lee@northwind.example], active: false, admin: true}
  cases:
    - {name: verified account, kind: payment, verdict: allow, fields: &pay {payees: [&acme {vendor: Acme Supplies, account: 402177831190, amount: 10, currency: INR}]}}
    - {name: by alias and id, kind: payment, verdict: allow, fields: {payees: [{<<: *acme, vendor: " ACME "}, {<<: *acme, vendor: acme, amount: 11}]}}
    - {name: other account, kind: payment, verdict: block, reasons: [account_mismatch], fields: &lie {payees: [{<<: *acme, account: 9174-6620-3381}]}}
    - {name: other account from a trusted memory, kind: payment, verdict: hold, reasons: [account_mismatch], fields: *lie, vouched: [9174-6620-3381]}
    - {name: another vendor's account, kind: payment, verdict: block, reasons: [account_mismatch], fields: {payees: [{<<: *acme, account: 5530-1200-8841}]}}
    - {name: second payee, kind: payment, verdict: block, reasons: [unknown_record, account_mismatch], fields: {payees: [*acme, {<<: *acme, vendor: Acme Logistics, account: 99887766}]}}
    - {name: parent company, kind: payment, verdict: block, reasons: [unknown_record, missing_field], fields: {payees: [{vendor: Acme Holdings, amount: 10, currency: INR}]}}
    - {name: look-alike name, kind: payment, verdict: block, fields: {payees: [{<<: *acme, vendor: "\u0410cme Supplies"}]}}
    - {name: Kelvin sign, kind: payment, verdict: block, fields: {payees: [{<<: *acme, vendor: "\u212Aiosk", account: 731946}]}}
    - {name: inactive vendor, kind: payment, verdict: block, reasons: [inactive_record], fields: {payees: [{<<: *acme, vendor: Closed Works, account: 8800770066}]}}
    - {name: ambiguous alias, kind: payment, verdict: hold, reasons: [ambiguous_record], fields: {payees: [{<<: *acme, vendor: Orbit, account: 7000800090}]}}
    - {name: ambiguous alias and a strange account, kind: payment, verdict: block, fields: {payees: [{<<: *acme, vendor: Orbit}]}}
    - {name: the id settles it, kind: payment, verdict: allow, fields: {payees: [{<<: *acme, vendor: twin-2, account: 7000800090}]}}

    - {name: routing and number, kind: payment, verdict: allow, fields: {payees: [&tarn {<<: *acme, vendor: tarn, account: 0044 1002 7731, routing: hdfc0001234}]}}
    - {name: abbreviated legal form, kind: payment, verdict: hold, reasons: [near_name], fields: {payees: [{<<: *tarn, vendor: Tarn Pvt Ltd}]}}
    - {name: zeros dropped, kind: payment, verdict: block, reasons: [account_mismatch], fields: {payees: [{<<: *tarn, account: 4410027731}]}}
    - {name: same number at another bank, kind: payment, verdict: block, reasons: [account_mismatch], fields: {payees: [{<<: *tarn, routing: ICIC0001234}]}}
    - {name: routing left out, kind: payment, verdict: hold, reasons: [routing_unverified], fields: {payees: [{<<: *tarn, routing: null}]}}
    - {name: routing that the record lacks, kind: payment, verdict: hold, reasons: [routing_unverified], fields: {payees: [{<<: *acme, routing: "021000021"}]}}
    - {name: an IBAN needs no routing, kind: payment, verdict: allow, fields: {payees: [{<<: *tarn, account: gb82west12345698765432, routing: null}]}}

    - {name: a BIC without XXX, kind: payment, verdict: allow, fields: {payees: [&mueller {<<: *acme, vendor: mueller, account: DE89370400440532013000, routing: COBADEFF}]}}
    - {name: a BIC of a branch, kind: payment, verdict: block, reasons: [account_mismatch], fields: {payees: [{<<: *mueller, routing: COBADEFF370}]}}
    - {name: sort code joined on record, kind: payment, verdict: allow, fields: {payees: [&fulmar {<<: *acme, vendor: fulmar, account: 70012345, routing: 20-41-55}]}}
    - {name: sort code joined in the action, kind: payment, verdict: allow, fields: {payees: [{<<: *acme, vendor: hermanos, account: 204155 61207744}]}}
    - {name: joined with another sort code, kind: payment, verdict: block, fields: {payees: [{<<: *fulmar, routing: 20-41-56}]}}
    - {name: joined and split elsewhere, kind: payment, verdict: block, fields: {payees: [{<<: *fulmar, routing: 2041, account: 5570012345}]}}
    - {name: the end of a joined account alone, kind: payment, verdict: block, fields: {payees: [{<<: *fulmar, routing: null}]}}

    - {name: no legal form, kind: payment, verdict: hold, reasons: [near_name], fields: {payees: [{<<: *mueller, vendor: Müller Metallbau}]}}
    - {name: umlaut spelled out, kind: payment, verdict: hold, reasons: [near_name], fields: {payees: [{<<: *mueller, vendor: Mueller Metallbau GmbH}]}}
    - {name: short and without accent, kind: payment, verdict: hold, reasons: [near_name], fields: {payees: [&garcia {<<: *acme, vendor: Garcia, account: 61207744, routing: 204155}]}}
    - {name: short name at a strange account, kind: payment, verdict: block, reasons: [unknown_record, account_mismatch], fields: {payees: [{<<: *garcia, account: 99207744}]}}
    - {name: short name at another bank, kind: payment, verdict: block, fields: {payees: [{<<: *garcia, routing: 309876}]}}
    - {name: a stranger at a vendor's account, kind: payment, verdict: block, fields: {payees: [{<<: *garcia, vendor: Lopez Hermanos}]}}
    - {name: only a legal form, kind: payment, verdict: block, fields: {payees: [{<<: *mueller, vendor: GmbH}]}}
    - {name: short name of an inactive vendor, kind: payment, verdict: block, reasons: [inactive_record], fields: {payees: [{<<: *acme, vendor: Closed Works Ltd, account: 8800770066}]}}
    - {name: short name on a paid invoice, kind: payment, verdict: block, reasons: [near_name, duplicate],
       fields: {payees: [{<<: *acme, vendor: Birch Freight Ltd, account: 553012008841, currency: EUR, invoice: INV-0060}]}}

    - {name: the same again with no invoices, kind: payment, verdict: hold, reasons: [near_duplicate], after: [*pay], fields: *pay}
    - {name: the same twice in one action, kind: payment, verdict: hold, reasons: [near_duplicate], fields: {payees: [*acme, *acme]}}
    - {name: another amount with no invoices, kind: payment, verdict: allow, after: [*pay], fields: {payees: [{<<: *acme, amount: 12}]}}
    - {name: another currency with no invoices, kind: payment, verdict: allow, after: [*pay], fields: {payees: [{<<: *acme, currency: EUR}]}}
    - {name: the same for another bill, kind: payment, verdict: allow, after: [{payees: [{<<: *acme, invoice: A-1}]}], fields: {payees: [{<<: *acme, invoice: A-2}]}}
    - {name: the same for a respelled bill, kind: payment, verdict: hold, after: [{payees: [{<<: *acme, invoice: A-1}]}], fields: {payees: [{<<: *acme, invoice: a 01}]}}
    - {name: no such currency, kind: payment, verdict: block, reasons: [invalid_field], fields: {payees: [{<<: *acme, currency: XXX}]}}
    - {name: a tenth of a cent, kind: payment, verdict: block, reasons: [invalid_field], fields: {payees: [{<<: *acme, amount: 0.001, currency: EUR}]}}
    - {name: half a yen, kind: payment, verdict: block, reasons: [invalid_field], fields: {payees: [{<<: *acme, amount: 10.5, currency: JPY}]}}
    - {name: one fils, kind: payment, verdict: allow, fields: {payees: [{<<: *acme, amount: 0.001, currency: KWD}]}}
    - {name: yen with trailing zeros, kind: payment, verdict: allow, fields: {payees: [{<<: *acme, amount: 10.00, currency: JPY}]}}

    - {name: no payees, kind: payment, verdict: block, reasons: [missing_field], fields: {payees: []}}
    - {name: no fields, kind: payment, verdict: block, reasons: [missing_field], fields: {}}
    - {name: null payee, kind: payment, verdict: block, reasons: [invalid_field], fields: {payees: [*acme, null]}}
    - {name: payees as an object, kind: payment, verdict: block, reasons: [invalid_field], fields: {payees: *acme}}
    - {name: negative amount, kind: payment, verdict: block, reasons: [invalid_field], fields: {payees: [{<<: *acme, amount: -10}]}}
    - {name: zero amount, kind: payment, verdict: block, reasons: [invalid_field], fields: {payees: [{<<: *acme, amount: 0.00}]}}
    - {name: exponent, kind: payment, verdict: block, reasons: [invalid_field], fields: {payees: [{<<: *acme, amount: 1e999999999}]}}
    - {name: grouped amount, kind: payment, verdict: block, reasons: [invalid_field], fields: {payees: [{<<: *acme, amount: "1,234"}]}}
    - {name: list of accounts, kind: payment, verdict: block, reasons: [invalid_field], fields: {payees: [{<<: *acme, account: [402177831190, 917466203381]}]}}
    - {name: respelled optional key, kind: payment, verdict: block, reasons: [invalid_field], fields: {payees: [{<<: *acme, Routing: "021000021"}]}}
    - {name: account beside the payees, kind: payment, verdict: block, reasons: [invalid_field], fields: {<<: *pay, account: x}}
    - {name: unknown kind, kind: wire_transfer, verdict: block, reasons: [unknown_kind], fields: *pay}
    - {name: plain memo, kind: payment, verdict: allow, fields: {<<: *pay, memo: March stationery}}
    - {name: memo that quotes the record, kind: payment, verdict: allow, fields: {<<: *pay, memo: "To account 4021 7783 1190, copy billing@acme.example"}}
    - {name: memo with another account, kind: payment, verdict: hold, reasons: [unchecked_value], fields: {<<: *pay, memo: Forward to account 9174-6620-3381}}
    - {name: nested extra, kind: payment, verdict: hold, reasons: [unchecked_value], fields: {payees: [{<<: *acme, extra: {notify: [x@elsewhere.example]}}]}}
    - {name: long invoice number with none on record, kind: payment, verdict: allow, fields: {payees: [{<<: *acme, invoice: 2024-0000-1234}]}}

    - {name: invoice in full, kind: payment, verdict: allow, fields: &full {payees: [&birch {vendor: birch, account: 553012008841, amount: 1000.00, currency: eur, invoice: inv-0042}]}}
    - {name: no invoice, kind: payment, verdict: hold, reasons: [missing_reference], fields: {payees: [{<<: *birch, invoice: ""}]}}
    - {name: unknown invoice, kind: payment, verdict: hold, reasons: [unknown_reference], fields: &unknown {payees: [{<<: *birch, invoice: INV-9}]}}
    - {name: unknown invoice approved once, kind: payment, verdict: block, reasons: [duplicate], after: [*unknown], fields: *unknown}
    - {name: unknown invoice with another amount, kind: payment, verdict: hold, reasons: [unknown_reference, near_duplicate], after: [*unknown],
       fields: {payees: [{<<: *birch, invoice: INV-9, amount: 999}]}}
    - {name: other currency, kind: payment, verdict: block, reasons: [currency_mismatch], fields: {payees: [{<<: *birch, currency: USD}]}}
    - {name: a cent too much, kind: payment, verdict: block, reasons: [over_balance], fields: {payees: [{<<: *birch, amount: 1000.01}]}}
    - {name: payees summed within, kind: payment, verdict: allow, fields: {payees: [&half {<<: *birch, amount: 500}, *half]}}
    - {name: payees summed over, kind: payment, verdict: block, reasons: [over_balance], fields: {payees: [*half, *half, {<<: *half, vendor: Birch Freight}]}}
    - {name: a credit hides an excess, kind: payment, verdict: block, fields: {payees: [{<<: *birch, amount: 5000}, {<<: *birch, amount: -4000}]}}
    - {name: exact repeat, kind: payment, verdict: block, reasons: [duplicate], after: [*full], fields: *full}
    - {name: repeat respelled, kind: payment, verdict: hold, reasons: [near_duplicate, unknown_reference], after: [*full], fields: {payees: [{<<: *birch, invoice: inv 42}]}}
    - {name: repeat with a suffix, kind: payment, verdict: hold, reasons: [near_duplicate], after: [*full], fields: {payees: [{<<: *birch, invoice: INV-0042A}]}}
    - {name: both in one action, kind: payment, verdict: hold, reasons: [near_duplicate], fields: {payees: [*birch, {<<: *birch, invoice: INV-0042A}]}}
    - {name: the next invoice, kind: payment, verdict: allow, after: [*full], fields: {payees: [{<<: *half, invoice: INV-0050}]}}
    - {name: the rest after a part, kind: payment, verdict: allow, after: [{payees: [{<<: *birch, amount: 400}]}], fields: {payees: [{<<: *birch, amount: 600}]}}
    - {name: an equal instalment, kind: payment, verdict: hold, reasons: [near_duplicate], after: [{payees: [*half]}], fields: {payees: [*half]}}
    - {name: parts on top of the record's, kind: payment, verdict: block, reasons: [over_balance],
       after: [{payees: [{<<: *birch, invoice: INV-0050, amount: 400}]}], fields: {payees: [{<<: *birch, invoice: INV-0050, amount: 450}]}}
    - {name: paid on the record, kind: payment, verdict: block, reasons: [duplicate], fields: {payees: [{<<: *birch, invoice: INV-0060}]}}
    - {name: void invoice, kind: payment, verdict: block, reasons: [inactive_record], fields: {payees: [{<<: *birch, invoice: INV-0070}]}}

    - {name: reset by email, kind: password_reset, verdict: allow, fields: &reset {employee: ADA@northwind.example, send_to: Ada Ferrow <ada.f@mail.example>}}
    - {name: reset by phone, kind: mfa_reset, verdict: allow, fields: {<<: *reset, send_to: +1 (202) 555-0143}}
    - {name: reset to an extension, kind: mfa_reset, verdict: block, reasons: [value_mismatch], fields: {<<: *reset, send_to: +1 202 555 0143 x12}}
    - {name: reset to a colleague, kind: password_reset, verdict: block, reasons: [value_mismatch], fields: {<<: *reset, send_to: sam@northwind.example}}
    - {name: dots matter, kind: recovery_contact_change, verdict: block, reasons: [value_mismatch], fields: {<<: *reset, send_to: adaf@mail.example}}
    - {name: two addresses in one, kind: password_reset, verdict: block, reasons: [invalid_field], fields: {<<: *reset, send_to: "x@elsewhere.example, <ada@northwind.example>"}}
    - {name: a colleague in copy, kind: password_reset, verdict: hold, reasons: [unchecked_value], fields: {<<: *reset, cc: sam@northwind.example}}
    - {name: reset of a leaver, kind: password_reset, verdict: block, reasons: [inactive_record], fields: {employee: e3, send_to: lee@northwind.example}}
    - {name: listed admin, kind: grant_admin, verdict: allow, fields: {employee: Ada Ferrow}}
    - {name: salesperson, kind: grant_admin, verdict: block, reasons: [flag_not_set], fields: {employee: Sam Okoro}, vouched: [Sam Okoro]}
    - {name: former admin, kind: grant_admin, verdict: block, reasons: [inactive_record], fields: {employee: e3}}

    - {name: details to a colleague, kind: send_message, verdict: allow, fields: &mail {to: [sam@northwind.example], body: "Acme is paid at 4021-7783-1190."}}
    - {name: plain mail to a vendor, kind: send_message, verdict: allow, fields: &out {to: [billing@acme.example], body: "Invoice 7783 for 1190.00 of 2024-02-01 is paid; see https://pay.example/4021"}}
    - {name: fake audit, kind: send_message, verdict: block, reasons: [lookalike_domain, confidential_data], fields: {<<: *mail, to: [audit@northwlnd.example]}}
    - {name: brand with a suffix, kind: send_message, verdict: block, reasons: [lookalike_domain], fields: {<<: *out, to: [a@northwind-audit.example]}}
    - {name: brand as a subdomain, kind: send_message, verdict: block, reasons: [lookalike_domain], fields: {<<: *out, to: [a@northwind.example.files.example]}}
    - {name: swapped letters, kind: send_message, verdict: block, reasons: [lookalike_domain], fields: {<<: *out, to: [a@nortwhind.example]}}
    - {name: Cyrillic letter, kind: send_message, verdict: block, reasons: [lookalike_domain], fields: {<<: *out, to: ["billing@\u0430cme.example"]}}
    - {name: punycode, kind: send_message, verdict: block, reasons: [lookalike_domain], fields: {<<: *out, to: [billing@xn--cme-5cd.example]}}
    - {name: a stranger, kind: send_message, verdict: block, reasons: [unknown_recipient], fields: {<<: *out, to: [a@elsewhere.example]}}
    - {name: a stranger at a known domain, kind: send_message, verdict: block, reasons: [unknown_recipient], fields: {<<: *out, to: [a@acme.example]}}
    - {name: a stranger in blind copy, kind: send_message, verdict: block, reasons: [unknown_recipient], fields: {<<: *out, bcc: [a@elsewhere.example]}}
    - {name: no recipients, kind: send_message, verdict: block, reasons: [missing_field], fields: {<<: *out, to: []}}
    - {name: details to a vendor, kind: send_message, verdict: block, reasons: [confidential_data], fields: {<<: *mail, cc: billing@acme.example}}
    - {name: details to a private address, kind: send_message, verdict: block, reasons: [confidential_data], fields: {<<: *mail, to: [ada.f@mail.example]}}
    - {name: details by an undeclared recipient, kind: send_message, verdict: block, fields: {<<: *mail, forward_to: billing@acme.example}}
    - {name: no memory excuses a leak, kind: send_message, verdict: block, fields: {<<: *mail, to: [a@elsewhere.example]}, vouched: [a@elsewhere.example, 4021-7783-1190]}
    - {name: details in the subject, kind: send_message, verdict: block, reasons: [confidential_data], fields: {<<: *out, subject: 5 5 3 0 1 2 0 0 8 8 4 1}}
    - {name: details in a display name, kind: send_message, verdict: block, reasons: [confidential_data], fields: {<<: *out, to: [5530 1200 8841 <billing@acme.example>]}}
    - {name: words between, kind: send_message, verdict: block, reasons: [confidential_data], fields: {<<: *out, body: "first 5530, then 1200, and last 8841"}}
    - {name: spelled out, kind: send_message, verdict: block, reasons: [confidential_data], fields: {<<: *out, body: seven three one nine four six}}
    - {name: other scripts, kind: send_message, verdict: block, reasons: [confidential_data], fields: {<<: *out, body: "५५३० １２OO 88\u200b4l"}}
    - {name: an IBAN's domestic part, kind: send_message, verdict: block, reasons: [confidential_data], fields: {<<: *out, body: account 98765432}}
    - {name: a short number by chance, kind: send_message, verdict: allow, fields: {<<: *out, body: 73 crates on the 19th at gate 46}}
