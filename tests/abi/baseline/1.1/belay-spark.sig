#Signature file v4.1
#Version 

CLSS public final dev.belay.spark.FuzzyJoin
meth public dev.belay.spark.FuzzyJoin withNormalization(dev.belay.Normalization)
meth public java.lang.String toString()
meth public org.apache.spark.sql.Dataset<org.apache.spark.sql.Row> join(org.apache.spark.sql.Dataset<?>,java.lang.String,org.apache.spark.sql.Dataset<?>,java.lang.String)
meth public org.apache.spark.sql.Dataset<org.apache.spark.sql.Row> joinRecords(org.apache.spark.sql.Dataset<?>,org.apache.spark.sql.Dataset<?>,java.util.List<dev.belay.spark.JoinField>)
meth public static dev.belay.spark.FuzzyJoin of(dev.belay.MatchQuery)
supr java.lang.Object

CLSS public final dev.belay.spark.JoinField
intf java.io.Serializable
meth public dev.belay.spark.JoinField weighted(double)
meth public static dev.belay.spark.JoinField of(java.lang.String,java.lang.String)
meth public static dev.belay.spark.JoinField of(java.lang.String,java.lang.String,dev.belay.Similarity)
supr java.lang.Object

CLSS public abstract interface java.io.Serializable

CLSS public java.lang.Object
cons public init()
meth protected java.lang.Object clone() throws java.lang.CloneNotSupportedException
meth protected void finalize() throws java.lang.Throwable
 anno 0 java.lang.Deprecated(boolean forRemoval=false, java.lang.String since="9")
meth public boolean equals(java.lang.Object)
meth public final java.lang.Class<?> getClass()
meth public final void notify()
meth public final void notifyAll()
meth public final void wait() throws java.lang.InterruptedException
meth public final void wait(long) throws java.lang.InterruptedException
meth public final void wait(long,int) throws java.lang.InterruptedException
meth public int hashCode()
meth public java.lang.String toString()

