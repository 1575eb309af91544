/**
 * Reads ontologies as RDF statements, with every IRI as the file spells it, and without fetching anything.
 *
 * <p>{@link dev.belay.apps.ontology.OntologyFile} tells the syntax from the contents. Eclipse RDF4J parses RDF/XML and
 * Turtle, and the OWL API parses OWL/XML and OBO.
 */
package dev.belay.apps.ontology;
