# Questions for `python -m benchmarks mapping`. They are model-labelled: a model wrote them and their answers.
#
# A field is `<node type>.<name>: <type>; <description>`. The nodes of `given` run in written order, and then the one
# that `wants` an input. `answer` is the output that should feed it, or null if none should.

# Shops and payments
- wants: {create-shipment.order_id: string; The order to ship.}
  given:
    place-order.order_id: string; Identifies the new order.
    place-order.customer_id: string; The buyer.
    charge-card.receipt_id: string; Identifies the payment.
  answer: place-order.order_id
- wants: {charge-card.amount: "number; What the customer pays, with tax and shipping."}
  given:
    price-cart.subtotal: number; The sum of the lines before tax and shipping.
    price-cart.tax: number; Sales tax.
    price-cart.grand_total: number; The final price.
  answer: price-cart.grand_total
- wants: {notify-buyer.trackingNumber: string; The carrier's number for the parcel.}
  given:
    buy-label.label_url: string; A PDF of the label.
    buy-label.carrier: string; The carrier's name.
    buy-label.tracking_number: string; For following the parcel.
  answer: buy-label.tracking_number
- wants: {refund-payment.id: string; The payment to refund.}
  given:
    find-payment.payment_ref: string; The processor's identifier of the payment.
    find-payment.status: string; Settled or pending.
    open-return.id: string; Identifies the return request.
  answer: find-payment.payment_ref
- wants: {reserve-stock.sku: string; The product to reserve.}
  given:
    match-product.title: string; The product's display name.
    match-product.sku: string; Its stock keeping unit.
    pick-warehouse.warehouse_code: string; The nearest warehouse.
  answer: match-product.sku
- wants: {apply-discount.coupon_code: string; The code that the customer typed.}
  given:
    load-cart.cart_id: string; Identifies the cart.
    load-cart.currency_code: string; As in ISO 4217.
    load-cart.postal_code: string; Of the delivery address.
  answer: null

# Support and sales
- wants: {send-email.to: string; The recipient's address.}
  given:
    get-ticket.requester_email: string; Who opened the ticket.
    get-ticket.subject: string; The ticket's title.
    draft-reply.reply: string; An answer for the customer.
  answer: get-ticket.requester_email
- wants: {send-reply.body: string; What to tell the customer.}
  given:
    get-ticket.body: string; What the customer wrote.
    get-ticket.subject: string; The ticket's title.
    draft-reply.draft: string; A proposed answer to the customer.
  answer: draft-reply.draft
- wants: {route-ticket.priority: string; How urgent the ticket is.}
  given:
    triage.category: string; The product area.
    triage.sentiment: string; The customer's mood.
    triage.priority: "string; Low, normal or urgent."
  answer: triage.priority
- wants: {create-opportunity.AccountId: string; The account that the deal belongs to.}
  given:
    upsert-account.account_id: string; The company's record.
    upsert-account.owner_id: string; The salesperson in charge.
    upsert-contact.contact_id: string; The person's record.
  answer: upsert-account.account_id
- wants: {enrich-company.domain: string; The company's internet domain.}
  given:
    parse-lead.company_name: string; As the lead typed it.
    parse-lead.website_host: "string; The host of the company's site, such as example.com."
    parse-lead.job_title: string; The lead's role.
  answer: parse-lead.website_host
- wants: {send-sms.phone: string; The customer's mobile number.}
  given:
    get-customer.full_name: string; The customer's name.
    get-customer.email: string; The customer's email address.
    find-branch.phone: string; The switchboard of the nearest branch.
  answer: null

# Software delivery
- wants: {build-image.commit_sha: string; The commit to build.}
  given:
    checkout.branch: string; The branch that was checked out.
    checkout.commit_sha: string; Its head.
    run-tests.report_path: string; The JUnit file.
  answer: checkout.commit_sha
- wants: {deploy-service.image: string; The container image to run.}
  given:
    build-image.log_url: string; The build log.
    push-image.registry: string; The registry's host.
    push-image.reference: "string; The pushed image, with its registry and digest."
  answer: push-image.reference
- wants: {comment-on-pr.pull_number: integer; The pull request.}
  given:
    open-pr.number: integer; The number of the new pull request.
    open-pr.changed_files: integer; How many files it touches.
    run-linter.problem_count: integer; How many problems were found.
  answer: open-pr.number
- wants: {create-release.tag_name: string; The tag to release.}
  given:
    bump-version.previousTag: string; The tag of the last release.
    bump-version.tagName: string; The new tag.
    write-changelog.notes: string; What changed.
  answer: bump-version.tagName
- wants: {smoke-test.url: string; The address of the running service.}
  given:
    open-pr.url: string; The pull request's page.
    deploy-preview.endpoint: string; Where the preview is served.
    deploy-preview.namespace: string; Its Kubernetes namespace.
  answer: deploy-preview.endpoint
- wants: {publish-package.token: string; A credential for the package registry.}
  given:
    build-wheel.wheel_path: string; The built file.
    build-wheel.sha256: string; Its digest.
    build-wheel.version: string; The package's version.
  answer: null

# Research and retrieval
- wants: {web-search.query: string; What to search for.}
  given:
    rewrite-question.rationale: string; Why it was reworded.
    rewrite-question.query: string; Search terms for the question.
  answer: rewrite-question.query
- wants: {rerank.documents: array; The passages to put in order.}
  given:
    embed-question.vector: array; The question's embedding.
    vector-search.matches: array; The nearest passages.
    vector-search.distances: array; How far each is from the question.
  answer: vector-search.matches
- wants: {vector-search.embedding: array; The vector to search near.}
  given:
    embed-text.embedding: array; The text as a vector.
    embed-text.token_ids: array; The text as tokens.
  answer: embed-text.embedding
- wants: {fetch-citations.doi: string; The paper whose citations are wanted.}
  given:
    resolve-paper.ISSN: string; Identifies the journal.
    resolve-paper.title: string; The paper's title.
    resolve-paper.DOI: string; Identifies the paper.
  answer: resolve-paper.DOI
- wants: {summarise.text: string; The article as plain prose without markup.}
  given:
    http-get.text: string; The raw HTML of the response.
    extract-article.byline: string; The author.
    extract-article.content: string; The article with markup and navigation removed.
  answer: extract-article.content
- wants: {translate.target_language: string; The language to translate into.}
  given:
    detect-language.language: string; The language that the text is written in.
    detect-language.script: string; Its writing system.
  answer: null

# Data pipelines
- wants: {load-table.rows: array; The records to insert.}
  given:
    parse-csv.header: array; The column names.
    parse-csv.rows: array; One record for each line.
    parse-csv.warnings: array; Lines that were skipped.
  answer: parse-csv.rows
- wants: {insert-valid.records: array; Records that have passed validation.}
  given:
    read-export.records: array; Every record of the export as it came.
    validate.accepted: array; The records that fit the schema.
    validate.rejected: array; The records that do not.
  answer: validate.accepted
- wants: {get-query-results.QueryExecutionId: string; The query whose results are wanted.}
  given:
    start-query.workgroup: string; Where it runs.
    start-query.query_execution_id: string; Identifies this run of the query.
    start-query.output_location: string; Where results are written.
  answer: start-query.query_execution_id
- wants: {download-object.key: string; The object's name within its bucket.}
  given:
    on-upload.bucket: string; The bucket that received a file.
    on-upload.etag: string; The file's checksum.
    on-upload.object_path: string; Where the file lies in the bucket.
  answer: on-upload.object_path
- wants: {fetch-page.cursor: string; Where to go on from.}
  given:
    list-events.next_page_token: string; Pass this to get the following page.
    list-events.request_id: string; For the provider's support desk.
  answer: list-events.next_page_token
- wants: {purge-partitions.retention_days: integer; How long data is kept.}
  given:
    table-stats.row_count: integer; Rows in the table.
    table-stats.partition_count: integer; Its partitions.
    table-stats.age_days: integer; Days since the table was made.
  answer: null

# Media
- wants: {transcribe.audio_path: string; The sound file.}
  given:
    download-video.video_path: string; The saved video.
    extract-audio.audio_path: string; The sound track as WAV.
    extract-audio.codec: string; The codec of the original track.
  answer: extract-audio.audio_path
- wants: {make-chapters.transcript: string; All that is said in the recording.}
  given:
    speech-to-text.language: string; The spoken language.
    speech-to-text.text: string; The recognised speech.
    speech-to-text.model: string; The recogniser that was used.
  answer: speech-to-text.text
- wants: {upload-file.content-type: string; The media type of the file.}
  given:
    convert-image.content_type: string; Such as image/webp.
    convert-image.colour_space: string; Such as sRGB.
    convert-image.file: string; The converted image.
  answer: convert-image.content_type
- wants: {trim-silence.duration: number; The length of the recording in seconds.}
  given:
    probe-media.length_seconds: number; How long the recording plays.
    probe-media.loudness: number; In LUFS.
    scan-for-viruses.duration: number; How long the scan took.
  answer: probe-media.length_seconds
- wants: {crop-image.width: integer; The width of the region in pixels.}
  given:
    detect-face.left: integer; The left edge of the face's box.
    detect-face.top: integer; Its top edge.
    detect-face.width: integer; Its width.
    detect-face.height: integer; Its height.
  answer: detect-face.width
- wants: {add-watermark.logo_path: string; The image to stamp on the photo.}
  given:
    resize-photo.output_path: string; The resized photo.
    resize-photo.format: string; Its file format.
  answer: null

# Finance and people
- wants: {post-to-ledger.invoice_number: string; The supplier's number for the invoice.}
  given:
    read-invoice.PurchaseOrder: string; Our order number.
    read-invoice.InvoiceNumber: string; As printed on the invoice.
    read-invoice.VendorName: string; Who sent it.
  answer: read-invoice.InvoiceNumber
- wants: {schedule-payment.pay_by: string; The last day on which to pay.}
  given:
    read-invoice.issue_date: string; When the invoice was written.
    read-invoice.delivery_date: string; When the goods came.
    read-invoice.due_date: string; When payment is due.
  answer: read-invoice.due_date
- wants: {convert-currency.rate: number; Units of the target currency for one of the source.}
  given:
    get-exchange-rate.rate: number; The middle price of the currency pair.
    get-exchange-rate.spread: number; The gap between bid and ask.
  answer: get-exchange-rate.rate
- wants: {create-account.surname: string; The new employee's family name.}
  given:
    get-new-hire.first_name: string; Given name.
    get-new-hire.last_name: string; Family name.
    get-new-hire.manager_name: string; Whom they report to.
  answer: get-new-hire.last_name
- wants: {order-laptop.employee_id: string; Whom the laptop is for.}
  given:
    create-hr-record.employee_id: string; The new employee's number.
    create-hr-record.cost_centre: string; Who pays for their equipment.
    assign-buddy.buddy_id: string; The colleague who shows them around.
  answer: create-hr-record.employee_id
- wants: {decide-loan.score: number; The applicant's credit score.}
  given:
    verify-identity.score: number; How well the selfie matches the passport.
    read-payslip.monthly_income: number; Net pay.
  answer: null
- wants: {pay-salary.iban: string; The employee's bank account.}
  given:
    get-employee.tax_id: string; The employee's tax number.
    get-employee.staff_number: string; The employee's number with us.
    compute-pay.period: string; The month that is paid.
  answer: null

# Operations and security
- wants: {page-on-call.severity: string; How grave the incident is.}
  given:
    classify-alert.service: string; The service that is affected.
    classify-alert.severity: string; From SEV1 to SEV4.
    classify-alert.runbook: string; A link to the steps to take.
  answer: classify-alert.severity
- wants: {block-address.ip: string; The address to block at the firewall.}
  given:
    detect-brute-force.dst_addr: string; Our server that was attacked.
    detect-brute-force.src_addr: string; Where the attempts came from.
    detect-brute-force.username: string; The account that was tried.
  answer: detect-brute-force.src_addr
- wants: {attach-volume.InstanceId: string; The machine that gets the volume.}
  given:
    launch-instance.instanceId: string; The new machine.
    launch-instance.imageId: string; What it was started from.
    create-volume.volumeId: string; The new disk.
  answer: launch-instance.instanceId
- wants: {reply-in-thread.thread_ts: string; The timestamp of the message to reply to.}
  given:
    post-message.channel: string; Where it was posted.
    post-message.ts: string; The timestamp that identifies the message.
    post-message.permalink: string; A link to it.
  answer: post-message.ts
- wants: {update-status-page.status: "string; One of operational, degraded or down."}
  given:
    assess-health.state: "string; Whether the service is operational, degraded or down."
    assess-health.region: string; Where it was measured.
    create-ticket.status: string; Whether the ticket is open or closed.
  answer: assess-health.state
- wants: {restore-database.snapshot_id: string; The backup to restore.}
  given:
    describe-database.instance_id: string; The database server.
    describe-database.engine_version: string; Its version.
    open-incident.incident_id: string; The new incident.
  answer: null

# Places, travel and health
- wants: {get-forecast.latitude: number; Degrees north.}
  given:
    geocode.lng: number; Degrees east of Greenwich.
    geocode.lat: number; Degrees north of the equator.
    geocode.accuracy: number; In metres.
  answer: geocode.lat
- wants: {create-event.timezone: string; The zone of the event's times.}
  given:
    get-profile.locale: string; Such as en-GB.
    get-profile.timeZone: string; Such as Europe/London.
    find-free-slot.start: string; When the slot begins.
  answer: get-profile.timeZone
- wants: {book-hotel.check_in: string; The day of the first night.}
  given:
    book-flight.booked_on: string; The day the ticket was bought.
    book-flight.arrival_date: string; The day the traveller lands at the destination.
    book-flight.return_date: string; The day of the flight home.
  answer: book-flight.arrival_date
- wants: {get-lab-results.patient_id: string; Whose results are wanted.}
  given:
    find-appointment.practitioner_id: string; The doctor.
    find-appointment.patient_id: string; The patient.
    find-appointment.appointment_id: string; The visit.
  answer: find-appointment.patient_id
- wants: {check-interactions.drugs: array; All that the patient takes.}
  given:
    read-chart.allergies: array; Known allergies.
    read-chart.conditions: array; Current diagnoses.
    read-chart.medications: array; Current prescriptions.
  answer: read-chart.medications
- wants: {compute-dose.weight_kg: number; The patient's body weight.}
  given:
    read-vitals.height_cm: number; The patient's height.
    read-vitals.temperature_c: number; Body temperature.
    look-up-drug.strength_mg: number; The active substance in one tablet.
  answer: null
- wants: {ask-model.temperature: number; How random the model's sampling is.}
  given:
    get-weather.temperature: number; Of the air in degrees Celsius.
    get-weather.humidity: number; In per cent.
  answer: null

# Machine learning
- wants: {evaluate-model.dataset: string; The held-out data to score on.}
  given:
    split-data.train_uri: string; The part to learn from.
    split-data.test_uri: string; The part that is kept back.
    train-model.checkpoint: string; The saved weights.
  answer: split-data.test_uri
- wants: {register-model.metrics: object; Scores to keep with the model.}
  given:
    train-model.hyperparameters: object; The settings of the run.
    evaluate-model.metrics: object; Accuracy and loss on the test set.
  answer: evaluate-model.metrics
- wants: {serve-model.model_uri: string; Where the weights are stored.}
  given:
    train-model.artifact_location: string; The folder that holds the trained weights.
    train-model.run_name: string; A readable name for the run.
    train-model.log_uri: string; Where the training log is stored.
  answer: train-model.artifact_location
- wants: {announce-model.channel: string; The chat channel to post in.}
  given:
    register-model.model_name: string; Its name in the registry.
    register-model.stage: string; Staging or production.
  answer: null
