package result

// FileName is the name of a test's record in its folder.
const FileName = "razo-steps.json"

// DefaultDir is where results go unless the user says otherwise.
const DefaultDir = "test-results"
