package server

import "net/http"

// handler serves a visitor whom the route lets in. Its error becomes the response.
type handler func(http.ResponseWriter, *http.Request, visitor) error

// route is a handler and who may call it.
type route struct {
	who   audience
	serve handler
}

// routes is the whole API. A new one also needs its row in access_table_test.go.
func (s *Server) routes() map[string]route {
	return map[string]route{
		"GET /healthz": {everyone, s.health},
		"GET /metrics": {ownerAlone, s.serveMetrics},

		"GET /api/me":       {signedIn, s.me},
		"POST /api/logout":  {everyone, s.logout},
		"POST /api/join":    {everyone, s.enterCode},
		"POST /api/me/code": {signedIn, s.ownCode},

		"POST /api/me/studied": {signedIn, s.keepStudied},
		"POST /api/me/sealed":  {signedIn, s.seal},

		"GET /ws": {labOrGuests, s.unlessDraining(s.serveSocket)},

		"GET /api/sessions":                                {lessonUsers, s.listSessions},
		"POST /api/sessions":                               {labUsers, s.createSession},
		"GET /api/sessions/{id}":                           {watchers, s.inSession(getSession)},
		"PATCH /api/sessions/{id}":                         {lessonUsers, s.inSession(renameSession)},
		"DELETE /api/sessions/{id}":                        {lessonUsers, s.inSession(s.deleteSession)},
		"GET /api/sessions/{id}/export":                    {watchers, s.inSession(exportSession)},
		"POST /api/sessions/{id}/documents":                {partners, s.inSession(addDocument)},
		"GET /api/sessions/{id}/cards/{card}/picture":      {watchers, s.inSession(getPicture)},
		"GET /api/sessions/{id}/forecast":                  {watchers, s.inSession(forecast(false))},
		"POST /api/sessions/{id}/count":                    {partners, s.inSession(forecast(true))},
		"GET /api/sessions/{id}/request":                   {watchers, s.inSession(requestBody(nextRequest))},
		"GET /api/sessions/{id}/request/details":           {watchers, s.inSession(requestDetails(nextRequest))},
		"GET /api/sessions/{id}/steps/{n}/request":         {watchers, s.inSession(requestBody(pastRequest))},
		"GET /api/sessions/{id}/steps/{n}/request/details": {watchers, s.inSession(requestDetails(pastRequest))},
		"GET /api/sessions/{id}/steps/{n}/raw":             {watchers, s.inSession(rawEvents)},

		"POST /api/sessions/{id}/steps/{n}/why":                              {partners, s.inSession(asked(s.why))},
		"GET /api/sessions/{id}/experiments":                                 {watchers, s.inSession(s.listExperiments)},
		"POST /api/sessions/{id}/experiments":                                {partners, s.inSession(asked(s.startExperiment))},
		"POST /api/sessions/{id}/experiments/plan":                           {partners, s.inSession(asked(s.planExperiment))},
		"GET /api/sessions/{id}/experiments/{experiment}":                    {watchers, s.inSession(s.getExperiment)},
		"POST /api/sessions/{id}/experiments/{experiment}/cancel":            {partners, s.inSession(s.cancelExperiment)},
		"GET /api/sessions/{id}/experiments/{experiment}/arms/{arm}/request": {watchers, s.inSession(requestDetails(armRequest))},
		"POST /api/sessions/{id}/compare":                                    {watchers, s.inSession(asked(compareTakes))},
		"GET /api/sessions/{id}/branches":                                    {watchers, s.inSession(branchTree)},
		"GET /api/sessions/{id}/prompt":                                      {watchers, s.inSession(promptTokens(nextRequest))},
		"GET /api/sessions/{id}/steps/{n}/prompt":                            {watchers, s.inSession(promptTokens(pastRequest))},
		"POST /api/sessions/{id}/predictions":                                {partners, s.inSession(asked(predict))},
		"PATCH /api/sessions/{id}/predictions/{prediction}":                  {partners, s.inSession(asked(judgePrediction))},
		"DELETE /api/sessions/{id}/predictions/{prediction}":                 {partners, s.inSession(withdrawPrediction)},
		"GET /api/predictions":                                               {lessonUsers, s.predictionRecord},

		"POST /api/sessions/import":             {labUsers, s.importSession},
		"POST /api/sessions/example":            {labUsers, s.openExample},
		"GET /api/sessions/{id}/page":           {watchers, s.inSession(exportPage)},
		"GET /api/sessions/{id}/kit":            {watchers, s.inSession(sessionAsKit)},
		"POST /api/sessions/{id}/kit":           {labUsers, s.addKit},
		"GET /api/library":                      {labUsers, s.listLibrary},
		"POST /api/library/templates":           {labUsers, s.saveTemplate},
		"PUT /api/library/templates/{entry}":    {labUsers, s.saveTemplate},
		"DELETE /api/library/templates/{entry}": {labUsers, s.deleteTemplate},
		"POST /api/library/kits":                {labUsers, s.saveKit},
		"PUT /api/library/kits/{entry}":         {labUsers, s.saveKit},
		"DELETE /api/library/kits/{entry}":      {labUsers, s.deleteKit},
		"POST /api/library/kits/{entry}/start":  {labUsers, s.startFromKit},

		"GET /api/lessons":                 {lessonUsers, s.listLessons},
		"POST /api/lessons":                {ownerAlone, s.addLesson},
		"DELETE /api/lessons/{lesson}":     {ownerAlone, s.removeLesson},
		"GET /api/lessons/{lesson}/file":   {ownerAlone, s.lessonFile},
		"POST /api/lessons/{lesson}/start": {lessonUsers, s.startLesson},
		"GET /api/sessions/{id}/lesson":    {watchers, s.inSession(s.lessonStatus)},
		"POST /api/sessions/{id}/lesson":   {ownerAlone, s.inSession(s.lessonFromSnapshot)},
		"GET /api/progress":                {lessonUsers, s.getProgress},
		"PUT /api/progress":                {lessonUsers, s.chooseForLessons},

		"GET " + recordsPath:                     {researchers, s.getRecords},
		"POST " + recordsPath:                    {researchers, s.saveRecord},
		"DELETE " + recordsPath:                  {researchers, s.deleteRecord},
		"POST " + recordsPath + "/advance":       {researchers, s.advanceRecord},
		"POST " + recordsPath + "/resume":        {researchers, s.resumeLink},
		"POST " + recordsPath + "/guide":         {researchers, s.askGuide},
		"GET " + recordsPath + "/guide/requests": {researchers, s.guideRequests},
		"GET " + recordsPath + "/skills":         {researchers, listSkills},
		"POST " + recordsPath + "/skill":         {researchers, s.runSkill},
		"POST " + recordsPath + "/prompt":        {researchers, s.promptCard},
		"GET " + recordsPath + "/glance":         {ownerAlone, s.glance},

		"GET /api/classes":               {ownerAlone, s.listClasses},
		"POST /api/classes":              {ownerAlone, s.withClass(s.createClass)},
		"DELETE /api/classes/{id}":       {ownerAlone, s.withClass(s.revokeClass)},
		"PATCH /api/classes/{id}":        {ownerAlone, s.withClass(s.changeClass)},
		"POST /api/classes/{id}/refill":  {ownerAlone, s.withClass(s.refillClass)},
		"POST /api/classes/{id}/erase":   {ownerAlone, s.eraseClass},
		"GET /api/classes/{id}/learners": {ownerAlone, s.listLearners},
		"POST /api/classes/{id}/code":    {ownerAlone, s.learnersCode},

		"POST /api/classes/{id}/end-lesson":         {ownerAlone, s.withClass(s.endLesson)},
		"DELETE /api/classes/{id}/learners/{label}": {ownerAlone, s.removeLearner},

		"GET /api/flags":                              {ownerAlone, s.countFlags},
		"GET /api/classes/{id}/flags":                 {ownerAlone, s.listFlags},
		"POST /api/classes/{id}/flags/{flag}/close":   {ownerAlone, s.closeFlag},
		"PUT /api/classes/{id}/learners/{label}/seat": {ownerAlone, s.setSeat},

		"GET /api/network":    {ownerAlone, s.getNetwork},
		"POST /api/network":   {ownerAlone, s.startSharing},
		"DELETE /api/network": {ownerAlone, s.stopSharing},

		"GET /api/sessions/{id}/shares":             {labUsers, s.getShares},
		"PUT /api/sessions/{id}/shares/{access}":    {labUsers, s.setShare(true)},
		"DELETE /api/sessions/{id}/shares/{access}": {labUsers, s.setShare(false)},

		"GET /api/setup":          {ownerAlone, s.getSetup},
		"POST /api/setup/key":     {ownerAlone, s.saveKey},
		"POST /api/setup/local":   {ownerAlone, s.startLocal},
		"DELETE /api/setup/local": {ownerAlone, s.stopLocal},
		"GET /api/models":         {labOrGuests, s.listModels},
		"GET /api/models/info":    {labOrGuests, s.modelInfo},
	}
}

// Core describes the server's own routes.
func Core() []Feature { return new(Server).core() }

func (s *Server) core() []Feature {
	f := Feature{Name: "Sessions"}
	for pattern, r := range s.routes() {
		f.Routes = append(f.Routes, Route{Pattern: pattern, Who: r.who, Handler: Raw(func(c *Call) error { return r.serve(c.Writer, c.Request, c.visitor) })})
	}
	return []Feature{f}
}
