package dev.belay.apps.ontology;

import java.util.function.Consumer;
import java.util.stream.Stream;
import org.eclipse.rdf4j.model.IRI;
import org.eclipse.rdf4j.model.Resource;
import org.eclipse.rdf4j.model.Statement;
import org.eclipse.rdf4j.model.Value;
import org.eclipse.rdf4j.model.ValueFactory;
import org.eclipse.rdf4j.model.impl.SimpleValueFactory;
import org.eclipse.rdf4j.model.vocabulary.OWL;
import org.eclipse.rdf4j.model.vocabulary.RDF;
import org.semanticweb.owlapi.model.AxiomType;
import org.semanticweb.owlapi.model.HasIRI;
import org.semanticweb.owlapi.model.OWLAnonymousIndividual;
import org.semanticweb.owlapi.model.OWLLiteral;
import org.semanticweb.owlapi.model.OWLObject;
import org.semanticweb.owlapi.model.OWLOntology;

/** States in RDF what an ontology of the OWL API names, imports and annotates. Its logic is left out. */
record OwlStatements(Consumer<Statement> action) {
  private static final ValueFactory VALUES = SimpleValueFactory.getInstance();

  void describe(OWLOntology ontology) {
    Resource self = ontology.getOntologyID().getOntologyIRI().map(OwlStatements::node).orElseGet(VALUES::createBNode);
    state(self, RDF.TYPE, OWL.ONTOLOGY);
    ontology.importsDeclarations().forEach(imported -> state(self, OWL.IMPORTS, node(imported.getIRI())));
    declare(ontology.classesInSignature(), OWL.CLASS);
    declare(ontology.objectPropertiesInSignature(), OWL.OBJECTPROPERTY);
    declare(ontology.dataPropertiesInSignature(), OWL.DATATYPEPROPERTY);
    ontology
        .axioms(AxiomType.CLASS_ASSERTION)
        .filter(axiom -> axiom.getClassExpression().isOWLClass())
        .sorted()
        .forEach(axiom -> state(node(axiom.getIndividual()), RDF.TYPE, node(axiom.getClassExpression())));
    ontology
        .axioms(AxiomType.ANNOTATION_ASSERTION)
        .sorted()
        .forEach(axiom -> state(node(axiom.getSubject()), iri(axiom.getProperty()), value(axiom.getValue())));
  }

  private void declare(Stream<? extends OWLObject> entities, IRI type) {
    entities.sorted().forEach(entity -> state(node(entity), RDF.TYPE, type));
  }

  private void state(Resource subject, IRI predicate, Value object) {
    action.accept(VALUES.createStatement(subject, predicate, object));
  }

  private static Value value(OWLObject object) {
    return object instanceof OWLLiteral literal ? VALUES.createLiteral(literal.getLiteral()) : node(object);
  }

  private static Resource node(OWLObject object) {
    if (object instanceof OWLAnonymousIndividual anonymous) {
      return VALUES.createBNode(anonymous.toStringID());
    }
    return object instanceof HasIRI entity ? iri(entity) : VALUES.createIRI(object.toString());
  }

  private static IRI iri(HasIRI entity) {
    return VALUES.createIRI(entity.getIRI().toString());
  }
}
