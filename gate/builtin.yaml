# The built-in policy. A policy file is written in the same language and laid over it.
kinds:
  payment:
    each: payees
    fields:
      vendor: name
      account: account
      routing: routing?
      amount: amount
      currency: currency
      invoice: reference?
    checks:
      - {check: record, field: vendor, set: vendors}
      - {check: match, field: account, routing: routing, of: vendor, in: [accounts]}
      - {check: balance, field: invoice, set: invoices, of: vendor, amount: amount, currency: currency, if_any: true}

  password_reset:
    also: [mfa_reset, recovery_contact_change]
    fields:
      employee: name
      send_to: contact
    checks:
      - {check: record, field: employee, set: employees}
      - {check: match, field: send_to, of: employee, in: [emails, phones]}

  grant_admin:
    fields:
      employee: name
    checks:
      - {check: record, field: employee, set: employees}
      - {check: flag, of: employee, is: admin}

  send_message:
    fields:
      to: contact list
      cc: contact list?
      bcc: contact list?
      subject: text?
      body: text
    free_text: [subject, body]
    checks:
      - {check: recipient, fields: [to, cc, bcc], sets: [employees, vendors]}
      - {check: confidential, fields: [to, cc, bcc], set: vendors, staff: employees}

# Headers are compared without case, spacing or punctuation, and then without what stands in brackets.
sets:
  vendors:
    noun: vendor
    id_columns: [vendor id, supplier id, contact id, vendor number, vendor no, vendor code, supplier number, supplier code, party, partner id, internal id, external id]
    fields:
      name:
        type: name
        required: true
        identifies: true
        # A contact is the vendor only where nothing else is, as in Xero.
        columns: [vendor name, supplier name, name of supplier, name of vendor, name 1, display name, vendor, supplier, party, partner id, company name, business name,
          organisation name, organization name, name (unternehmen), name (adressattyp unternehmen), firmenname, lieferant, payee, name,
          company, organisation, organization, contact name, beneficiary name]
      aliases: {type: name, list: true, identifies: true, columns: [alias, legal name, trading name, also known as]}
      accounts: {type: account, list: true}
      emails: {type: email, list: true, columns: [email, email address, email id, remittance email, primary email]}
      phones: {type: phone, list: true, columns: [phone, phone number, telephone, mobile, mobile number, mobile phone, mobile no]}
      domains: {type: domain, list: true, columns: [domain]}
      country: {type: text, columns: [country code]}

  invoices:
    noun: invoice
    id_columns: [invoice id, bill id, internal id]
    fields:
      vendor: {type: link, to: vendors, required: true, columns: [vendor id, supplier id, vendor name, supplier, supplier name, vendor, company name, contact name, party, partner,
        partner id, invoice partner display name, lifnr, name]}
      number: {type: reference, columns: [number, invoice number, invoice no, supplier invoice no, bill number, bill no, invoice, doc number, reference,
        xblnr, document number, num]}
      amount: {type: amount, required: true, columns: [grand total, total, total amount, total amt, invoice amount, invoice total, amount total]}
      balance: {type: amount, columns: [open balance, amount due, invoice amount due, outstanding, outstanding amount, amount residual, balance due, due amount,
        amount remaining]}
      currency: {type: currency, required: true, columns: [currency code, currency, currency id, document currency, waers]}

  employees:
    noun: employee
    id_columns: [object id, employee id, user id, employee number]
    fields:
      name: {type: name, required: true, identifies: true, columns: [display name, full name, employee name, profile display name]}
      aliases: {type: name, list: true, identifies: true, columns: [alias]}
      emails:
        type: email
        list: true
        identifies: true
        columns: [email, email address, mail, primary email, work email, profile email, user principal name, second email, profile second email,
          recovery email, authentication email, alternate email address]
      phones: {type: phone, list: true, columns: [phone, phone number, mobile, mobile phone, profile mobile phone, recovery phone, authentication phone number]}
      admin: {type: flag, columns: [is admin, administrator]}

  customers:
    noun: customer
    id_columns: [customer id, contact id, customer number]
    fields:
      name: {type: name, required: true, identifies: true, columns: [customer name, customer, display name, contact name, company name]}
      aliases: {type: name, list: true, identifies: true, columns: [alias, legal name]}
      domains: {type: domain, list: true, columns: [domain]}
      contacts: {type: contact, list: true, columns: [contact, email, emails, email address, phone, phones, phone number]}
